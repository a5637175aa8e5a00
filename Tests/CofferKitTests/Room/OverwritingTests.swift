import CofferBlocks
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Synchronization
import Testing

@testable import CofferKit

struct OverwritingTests {
  let store: RoomyStore
  var device: TestDevice { store.device }

  init() throws { store = try RoomyStore() }

  @Test func aDiscreetVaultMakesNoFileAndTouchesNothingOutside() throws {
    let (before, log) = (device.inodes, StepLog(device.files))
    do {
      let vault = try device.open("hidden").acceptingPoorHiding()
      try vault.put(noise(30_000), at: "film")
      for number in 0..<30 { try vault.add("\(number)", []) }
      try vault.fold()
      try vault.remove(["film"], purging: true)
      try vault.changePassword(to: Password("new"))
      try vault.compact()
    }
    #expect(try device.inodes == before && device.isAtRest)
    let outside = log.all.filter { $0.path.description.hasPrefix("/store/blocks") }
    #expect(outside.allSatisfy { $0.kind == .syncFolder })
  }

  @Test func movingOnToNewWordsMakesNothingOutside() throws {
    var device = device
    device.adjust = { $0.reserve = Reserve.standardCount }
    try device.unlock().changeKey(
      by: ReplaceSecretKey(with: SecretKey(), password: Password(TestDevice.password)))
    let before = device.files.paths(under: "/store/blocks")
    try device.unlock("hidden").add("new", [])
    #expect(device.files.paths(under: "/store/blocks") == before)
  }

  @Test func whatIsPurgedIsInNoFileOnceThePurgeReturns() throws {
    let vault = try device.open("hidden")
    let old = try Set((vault.files(.root) + vault.files(.data)).map(device.files.contents))
    try vault.add("later", [])
    try vault.remove(["diary"], purging: true)
    #expect(old.count == 4 && old.isDisjoint(with: device.files.snapshot().values))
  }

  @Test func aPowerCutAtAnyStepOfAPutOrAPurgeLosesNothing() throws {
    let film = noise(20_000)
    try store.cuttingPower { vault, _ in
      try vault.put(film, at: "film")
    } check: { after, isDone in
      let vault = try after.open("hidden")
      if try isDone || vault.paths().contains("film") {
        let stored = try vault.bytes(of: "film")
        #expect(stored == film)
      }
    }
    try device.open("hidden").acceptingPoorHiding().put(film, at: "film")
    try store.cuttingPower { vault, _ in
      try vault.remove(["film"], purging: true)
    } check: { after, _ in
      let losses = try after.open("hidden").verify().losses
      #expect(losses.isEmpty)
    }
  }

  @Test func aPowerCutAtAnyStepOfSettlingOrGrowingLosesNothing() throws {
    try store.cuttingPower { _, device in try device.store.settle() }
    try RoomyStore(spares: 0).cuttingPower { _, device in
      try device.store.addCover(2 * RoomyStore.blockSize)
    }
  }

  @Test func aBlockThatIsBeingReadIsNotOverwritten() throws {
    let vault = try device.open("hidden")
    let names = try vault.record(at: "diary").streams.flatMap(\.blocks)
    let bytes = try names.map { try vault.heap.bytes(of: $0) }
    var reader: Heap? = try vault.heap.pinning(names)
    try vault.remove(["diary"], purging: true)
    for number in 0..<30 { try vault.add("\(number)", []) }
    try device.store.settle()
    #expect(try names.map { try reader?.bytes(of: $0) } == bytes)
    reader = nil
    try device.store.settle()
    #expect(Set(bytes).isDisjoint(with: device.files.snapshot().values))
  }

  @Test func aFileWithAnotherNameIsNeverOverwritten() throws {
    let (count, old) = (device.roomFiles.count, device.inodes)
    try device.files.putFolder("/copy")
    for path in device.roomFiles {
      try device.files.link(path, as: FilePath("/copy").appending(path.name))
    }
    let copy = device.files.snapshot(under: "/copy")
    do {
      let vault = try device.open("hidden").acceptingPoorHiding()
      try vault.put(noise(30_000), at: "film")
      try vault.remove(["diary"], purging: true)
    }
    #expect(device.files.snapshot(under: "/copy") == copy && device.roomFiles.count == count)
    // The new files show until the copy is gone, and then all are born again.
    let mixed = device.inodes
    #expect(try !mixed.isDisjoint(with: old) && device.room.isUnmixed)
    try device.files.delete("/copy")
    _ = try device.open()
    #expect(try device.inodes.isDisjoint(with: mixed) && device.isAtRest)
    #expect(try device.open("hidden").bytes(of: "film") == noise(30_000))
  }

  /// A commit at any moment of settling or mixing, as by another process.
  @Test(arguments: [false, true]) func aWriterMeanwhileLosesNothing(isGrowing: Bool) throws {
    var written = 0
    for moment in stride(from: 0, to: 700, by: 9) {
      let device = device.copy()
      let (vault, count) = (try device.open("hidden"), device.roomFiles.count)
      let start = device.files.steps
      let isDone = Mutex(false)
      device.files.onStep = { step in
        guard step.index == start + moment,
          (try? device.files.tryLock(device.room.top, exclusive: true)) != nil
        else { return }
        #expect(failure { try vault.add("meanwhile", []) } == nil)
        isDone.withLock { $0 = true }
      }
      try device.store.addCover(isGrowing ? RoomyStore.blockSize : 0)
      try device.store.settle()
      device.files.onStep = nil
      guard isDone.withLock({ $0 }) else { continue }
      written += 1
      try device.store.settle()
      let after = try device.afterPowerCut(.everythingUnsynced).open("hidden")
      #expect(try after.paths() == ["diary", "meanwhile"] && after.verify().isSound, "\(moment)")
      #expect(device.roomFiles.count == count + (isGrowing ? 1 : 0), "\(moment)")
    }
    #expect(written > 10)
  }

  @Test func aFullDiskStopsNoDiscreetVault() throws {
    device.files.capacity = device.files.usedBytes
    try device.open("hidden").add("new", [])
    #expect(try device.open("hidden").paths() == ["diary", "new"] && device.isAtRest)
  }

  @Test func emptyFoldersThatACopyLeftOutAreMadeAgain() throws {
    let copy = TestDevice()
    for (path, bytes) in device.files.snapshot() { try copy.files.put(bytes, at: path) }
    try copy.open("hidden").add("new", [])
    #expect(try copy.open("hidden").verify().isSound && copy.isAtRest)
  }
}
