import CofferBlocks
import CofferCrypto
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Foundation
import Testing

@testable import CofferKit

struct HiddenVaultTests {
  let device = TestDevice()
  let first: Vault
  let phrase = RecoveryPhrase()
  /// The files of the second vault, which nothing here may change.
  let others: [FilePath: [UInt8]]

  init() throws {
    first = try device.create()
    let own = Set(device.blocks)
    let second = try device.store.addVault(password: Password("second"))
    try second.put(noise(20_000, seed: 2), at: "diary")
    try second.fold()
    others = device.files.snapshot(under: "/store/blocks").filter { !own.contains($0.key) }
    _ = try device.files.syncVolume(of: TestDevice.folder)
    try first.put(noise(20_000), at: "film")
    try first.fold()
    try first.changeKey(by: AddRecoveryPhrase(phrase))
  }

  func expectOthersWhole(on device: TestDevice, _ comment: Comment? = nil) throws {
    #expect(try others.allSatisfy { try device.files.contents(of: $0.key) == $0.value }, comment)
    #expect(try device.open("second").bytes(of: "diary") == noise(20_000, seed: 2), comment)
  }

  @Test func nothingThatTheFirstVaultDoesHarmsTheSecond() throws {
    device.files.capacity = device.files.usedBytes + 200_000
    var count = 0
    while failure(of: { try first.put(noise(30_000), at: ItemPath("Fill/\(count)")) }) == nil {
      count += 1
    }
    try expectOthersWhole(on: device)
    device.files.capacity = nil
    let steps: [() throws -> Void] = [
      { try first.remove(["Fill/0"], purging: true) },
      {
        try first.withoutReclaiming { try first.remove(["Fill"], recursively: true, purging: true) }
        let freed = try first.compact()
        #expect(freed > 0)
      },
      {
        try device.files.flipByte(of: first.files(.segment)[0], at: 9)
        let (before, after) = try first.repair(acceptingLoss: true)
        #expect(!before.isSound && after.isSound)
      },
      { try first.changePassword(to: Password("new")) },
      { try first.destroy(freeingBlocks: true) },
    ]
    for step in steps {
      try step()
      try expectOthersWhole(on: device)
    }
    #expect(Set(device.blocks) == Set(others.keys))
  }

  @Test func destroyingLeavesCoverAndNeedsNoRoom() throws {
    let cover = try first.files(.segment) + first.files(.data)
    let open = try device.open()
    device.files.capacity = 0
    #expect(try first.destroy() == 6 * first.heap.geometry.blockSize)
    device.files.capacity = nil
    let after = device.afterPowerCut(.everythingUnsynced)
    #expect(Set(after.blocks) == Set(others.keys).union(cover))
    #expect(failure { try after.unlock() } == .wrongPassword)
    #expect(failure { try after.store.recover(with: phrase) }?.kind == .wrongPassword)
    #expect(failure { try open.add("late", []) } != nil)
    #expect(try after.store.addVault(password: Password(TestDevice.password)).paths() == [])
  }

  @Test(arguments: [false, true]) func destroyingReachesDeviceOnlyItems(frees: Bool) throws {
    try first.put(noise(20_000, seed: 3), at: "here")
    _ = try first.perform(EditItem("here", [], keeping: .deviceOnly))
    let local = try #require(try first.catalog.localStorage())
    #expect(try local.findRoots().count == 2)
    try device.open().destroy(freeingBlocks: frees)
    #expect(try local.findRoots().isEmpty)
    #expect((Set(device.blocks) == Set(others.keys)) == frees)
    try expectOthersWhole(on: device)
  }

  @Test func theDeviceKeepsNoSignOfAnotherVaultsLocalItems() throws {
    let before = device.files.snapshot(under: "/state")
    let third = try device.store.addVault(password: Password("third"))
    for (name, keeping) in [
      ("here", Keeping.deviceOnly), ("brief", .fading(device.clock.now.adding(seconds: 999_999))),
    ] {
      try third.put([1], at: ItemPath(name))
      _ = try third.perform(EditItem(ItemPath(name), [], keeping: keeping))
    }
    #expect(device.files.snapshot(under: "/state") == before)
  }

  @Test func aSlipDoesNotShowWhenItWasMade() throws {
    let looks = try [100, 100_000].map { seconds in
      let device = device.copy()
      device.clock.advance(seconds: seconds)
      #expect(failure { try device.unlock("a slip") } == .wrongPassword)
      let (path, bytes) = try #require(device.files.snapshot(under: "/state/wrong-passwords").first)
      let times = try [path, path.parent, "/state"].map {
        try device.files.status(of: $0, followingLinks: false)?.modified
      }
      return (bytes, times)
    }
    #expect(looks[0] == looks[1])
  }

  @Test(arguments: [Fault.powerCut, .error(EIO)])
  func destroyingThatIsCutShortLeavesAllOrNothing(fault: Fault) throws {
    // A password change has left the old slot, which must never open it again.
    let old = try first.files(.slot).map { ($0, try device.files.contents(of: $0)) }
    try first.changePassword(to: Password("new"))
    var outcomes: Set<Bool> = []
    for step in 0... {
      let device = device.copy()
      let vault = try device.open("new")
      for (path, bytes) in old { try device.files.put(bytes, at: path) }
      device.files.inject(fault, atStep: device.files.steps + step)
      let isDone = failure { try vault.destroy(freeingBlocks: true) } == nil
      for loss in [Loss.nothing, .everythingUnsynced, .seeded(step)] {
        let after = device.afterPowerCut(loss)
        let comment: Comment = "step \(step), \(loss)"
        #expect(failure { try after.copy().open() } != nil, comment)
        let refusal = failure { try after.copy().open("new") }
        outcomes.insert(refusal == nil)
        if refusal == nil {
          let vault = try after.open("new")
          #expect(try !isDone && vault.bytes(of: "film") == noise(20_000), comment)
          try vault.destroy()
        }
        #expect(failure { try after.open("new") } == .wrongPassword, comment)
        #expect(failure { try after.store.recover(with: phrase) }?.kind == .wrongPassword, comment)
        try expectOthersWhole(on: after, comment)
      }
      if !device.files.faultFired { return #expect(isDone && outcomes.count == 2) }
    }
  }

  @Test func quickUnlockEntriesGoWhicheverVaultTheyOpen() throws {
    let before = device.files.paths(under: "/state")
    for kind in ["pin", "fingerprint", "password-typed"] {
      try device.files.put([1], at: FilePath("/state/\(kind)/\(first.keyed.header.id)"))
    }
    try first.destroy()
    #expect(device.afterPowerCut(.everythingUnsynced).files.paths(under: "/state") == before)
  }

  @Test func aPasswordInUseIsRefusedAndCountsAsAWrongOne() throws {
    let before = device.blocks
    for _ in 0..<2 {
      #expect(
        failure { try device.store.addVault(password: Password("second")) }?.kind == .conflict)
    }
    #expect(failure { try first.changePassword(to: Password("second")) }?.kind == .conflict)
    #expect(device.blocks == before && device.clock.uptime == .zero)
    _ = try device.unlock()
    #expect(device.clock.uptime >= .seconds(2))
  }

  @Test func theRightPasswordLeavesNoSignOfWrongOnes() throws {
    func look() throws -> [FileStatus?] {
      let paths = try device.files.list("/state").map(FilePath("/state").appending)
      return try (paths + ["/state"]).map { try device.files.status(of: $0, followingLinks: false) }
    }
    let before = try look()
    #expect(failure { try device.unlock("a slip") } == .wrongPassword)
    #expect(try look() != before)
    _ = try device.unlock("second")
    #expect(try look() == before)
  }

  @Test func aCrashDatesAFolderOnlyBetweenTwoCalls() throws {
    var dated = 0
    for step in 0... {
      let device = device.copy()
      let vault = try device.open("second")
      let folders = try vault.files(.root).map(\.parent)
      device.files.inject(.powerCut, atStep: device.files.steps + step)
      _ = try? vault.add("new", [])
      func isDated(after loss: Loss) throws -> Bool {
        let files = device.afterPowerCut(loss).files
        return try folders.contains {
          try files.status(of: $0, followingLinks: false)?.modified != Heap.fixedTime
        }
      }
      #expect(try !isDated(after: .everythingUnsynced), "step \(step)")
      if try isDated(after: .nothing) { dated += 1 }
      if !device.files.faultFired { break }
    }
    // Two roots are named, and two removed.
    #expect(dated == 4)
  }
}
