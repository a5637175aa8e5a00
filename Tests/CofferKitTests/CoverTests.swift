import CofferBlocks
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Foundation
import Synchronization
import Testing

@testable import CofferKit

struct CoverTests {
  let device = TestDevice()
  let heap: Heap
  let size = 16 << 10

  init() throws {
    heap = try device.create().heap
    try device.files.delete("/state")
  }

  func inodes() throws -> [FileStatus.Identity?] {
    try device.blocks.map { try device.files.status(of: $0, followingLinks: false)?.identity }
  }

  /// The paths of the steps of one kind that `work` takes, in order.
  func paths(of kind: Step.Kind, during work: () throws -> Void) rethrows -> [FilePath] {
    let taken = Mutex<[FilePath]>([])
    device.files.onStep = { step in if step.kind == kind { taken.withLock { $0.append(step.path) } }
    }
    defer { device.files.onStep = nil }
    try work()
    return taken.withLock { $0 }
  }

  /// Blocks outside the room, as an ordinary vault has them.
  func addBlocks(_ count: Int) throws {
    try heap.install { install in
      for number in 0..<count {
        let name = try #require(BlockName(fileName: Array(noise(32, seed: number).hex.utf8)))
        try install(name, noise(size, seed: number))
      }
    }
  }

  @Test func coverIsWholeBlocksAndAllOrNothing() throws {
    #expect(try device.store.addCover(2 * size + 1) == 3 * size)
    #expect(device.afterPowerCut(.everythingUnsynced).roomFiles.count == 3)
    for wrong in [-1, .max] {
      #expect(failure { try device.store.addCover(wrong) }?.kind == .invalid)
    }
    var store = device.store
    store.monitor = .cancelling(after: 200)
    #expect(failure { try store.addCover(300 * size) }?.kind == .cancelled)
    device.files.capacity = device.files.usedBytes + 5 * size
    #expect(failure { try device.store.addCover(9 * size) }?.kind == .failed)
    #expect(try device.roomFiles.count == 3 && device.room.plan?.size == 3)
  }

  @Test(arguments: [7, 1000]) func everyBlockIsRewrittenOnceInANewOrder(roundSize: Int) throws {
    try addBlocks(70)
    let (before, old) = (device.files.snapshot(), try inodes())
    let orders = try (0..<2).map { _ in
      try paths(of: .name) {
        _ = try Shuffle(heap, roundSize: roundSize).run { _ in
        } left: {
          Issue.record($1)
        }
      }
    }
    #expect(orders.allSatisfy { $0.count == 74 && Set($0) == Set(device.blocks) })
    #expect(orders[0] != orders[1])
    #expect(try Set(inodes()).isDisjoint(with: old))
    #expect(device.afterPowerCut(.everythingUnsynced).files.snapshot() == before)
  }

  @Test func everyFolderIsTouchedLastInRandomOrder() throws {
    let touched = try paths(of: .setTime) { _ = try device.store.shuffle() }.suffix(258)
    #expect(Set(touched).count == 258)
    let names = touched.prefix(256).map(\.description)
    #expect(names != names.sorted())
  }

  /// Few blocks are synced one by one, and many with their volume.
  @Test(arguments: [0, 13]) func aPowerCutAtAnyStepChangesNoByte(extra: Int) throws {
    try addBlocks(extra)
    let before = device.files.snapshot()
    let kinds = Mutex<[Step.Kind]>([])
    let rehearsal = device.copy()
    rehearsal.files.onStep = { step in kinds.withLock { $0.append(step.kind) } }
    #expect(try rehearsal.store.shuffle().done == 4 + extra)
    let taken = kinds.withLock { $0 }
    // Making or dating one of the 256 folders is like doing so to any other.
    for step in taken.indices where step < 3 || Set(taken[step - 3...step]).count > 1 {
      let device = device.copy()
      device.files.inject(.powerCut, atStep: step)
      _ = try? device.store.shuffle()
      for loss in [Loss.everythingUnsynced, .seeded(step)] {
        #expect(device.afterPowerCut(loss).files.snapshot() == before, "step \(step), \(loss)")
      }
    }
  }

  @Test func stoppingOrAFullDiskChangesNoByte() throws {
    try addBlocks(70)
    let before = device.files.snapshot()
    var store = device.store
    store.monitor = .cancelling(after: 68)
    #expect(failure { try store.shuffle() }?.kind == .cancelled)
    device.files.capacity = device.files.usedBytes + size / 2
    #expect(failure { try device.store.shuffle() }?.description.contains("Free some space") == true)
    #expect(device.files.snapshot() == before)
  }

  @Test func whatCannotBeReadIsLeftAndNamed() throws {
    let blocks = device.blocks
    try device.files.setReadFault(.badSector(at: 99), at: blocks[0])
    try device.files.setReadFault(.denied, at: blocks[1])
    try device.files.truncate(blocks[2], to: 10)
    let (before, old) = (device.files.snapshot(), try inodes())
    let outcome = try device.store.shuffle()
    #expect(outcome.done == 1)
    #expect(outcome.failures.map(\.subject).sorted() == blocks.prefix(3).map(\.description))
    #expect(try zip(inodes(), old).map(==) == [true, true, true, false])
    #expect(device.files.snapshot() == before)
  }

  @Test func aCopyThatReadsBackWrongIsWrittenAgain() throws {
    let (before, victim) = (device.files.snapshot(), device.blocks[0])
    let isSpoiled = Mutex(false)
    device.files.onStep = { [files = device.files] step in
      guard step.kind == .syncFolder, step.path == victim.parent else { return }
      isSpoiled.withLock {
        if !$0 { $0 = (try? files.flipByte(of: victim, at: 5)) != nil }
      }
    }
    _ = try device.store.shuffle()
    device.files.onStep = nil
    #expect(isSpoiled.withLock { $0 })
    #expect(device.files.snapshot() == before)
  }
}
