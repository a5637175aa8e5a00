import CofferBlocks
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Synchronization
import Testing

@testable import CofferKit

struct SettlingTests {
  let device: TestDevice

  init() throws { device = try RoomyStore().device }

  private func isOlder(_ device: TestDevice, _ password: String = TestDevice.password) throws
    -> Bool
  {
    var (store, notices) = (device.store, Notices())
    store.monitor = notices.monitor
    let isSound = try store.unlock(with: Password(password)).verify().isSound
    #expect(notices.all.contains { $0.contains("older copy") } == !isSound)
    return !isSound
  }

  private func putBack(_ old: TestDevice) throws {
    try device.files.delete(TestDevice.folder)
    try device.overlay(old)
  }

  @Test(arguments: [TestDevice.password, "hidden", "a slip"])
  func everyUseTouchesEveryFileInANewOrder(password: String) throws {
    device.files.folderMemory = .size
    let (before, files) = (device.files.snapshot(under: "/store"), Set(device.roomFiles))
    let orders = (0..<2).map { _ in
      let log = StepLog(device.files)
      _ = try? device.unlock(password)
      return log.all.filter { $0.kind == .setTime && files.contains($0.path) }.map(\.path)
    }
    #expect(orders.allSatisfy { $0.count == 2 * files.count && Set($0) == files })
    #expect(orders[0] != orders[1] && device.files.snapshot(under: "/store") == before)
  }

  @Test func whereFoldersShowTheirOrderTheyAreNewAndNoBlockIsEverAbsent() throws {
    let (blocks, inodes) = (device.blocks, device.inodes)
    func folders() throws -> Set<FileStatus.Identity?> {
      try Set(
        blocks.map { try device.files.status(of: $0.parent, followingLinks: false)?.identity })
    }
    let old = try folders()
    device.files.onStep = { [files = device.files] _ in
      #expect(blocks.allSatisfy { (try? files.exists($0)) == true })
    }
    _ = try device.open()
    device.files.onStep = nil
    // Those of the ordinary vault stay.
    #expect(try folders().intersection(old).count <= 4 && old.count > 4 && device.inodes == inodes)
  }

  @Test(arguments: [FolderMemory.size, .order])
  func noFileKeepsATimeThatAnotherProgramHasGivenIt(memory: FolderMemory) throws {
    device.files.folderMemory = memory
    for path in device.roomFiles { try device.files.setTime(of: path, to: Instant(seconds: 7)) }
    _ = try device.open()
    let times = try device.roomFiles.map { try device.files.status(of: $0, followingLinks: false) }
    #expect(Set(times.map { $0?.modified }) == [Room.fixedTime])
  }

  @Test func foldersThatAreKeptBeginWithGapsAndNoOtherName() throws {
    device.files.folderMemory = .size
    let (before, log) = (device.files.snapshot(under: "/store"), StepLog(device.files))
    try device.store.settle()
    let named = Set(log.all.filter { $0.kind == .name }.map(\.path.name).filter { $0.count == 64 })
    #expect(!named.isSubset(of: device.roomFiles.map(\.name)))
    #expect(try device.files.snapshot(under: "/store") == before && device.isAtRest)
  }

  @Test func aFileThatAnotherProgramAddsMeanwhileStays() throws {
    let stray = device.room.tree.appending("a/" + String(repeating: "a", count: 64))
    let isPut = Mutex(false)
    device.files.onStep = { [files = device.files] step in
      guard step.kind == .syncFolder, step.path.description.hasSuffix("next/blocks/0") else {
        return
      }
      isPut.withLock { $0 = $0 || (try? files.put([1], at: stray)) != nil }
    }
    try device.store.settle()
    device.files.onStep = nil
    #expect(try device.files.contents(of: stray) == [1])
  }

  @Test func aRunWithNoPasswordMendsACrash() throws {
    let vault = try device.open("hidden")
    try vault.add("new", [])
    let after = device.copy()
    withExtendedLifetime(vault) {}
    #expect(try !after.isAtRest)
    after.store.mendTraces()
    #expect(try after.isAtRest)
  }

  @Test(arguments: [TestDevice.password, "hidden"])
  func anOlderCopyIsSaidInEveryVaultUntilARepairAcceptsIt(changed: String) throws {
    let old = device.copy()
    try device.open(changed).add("new", [])
    #expect(try !isOlder(device))
    try putBack(old)
    try device.open().add("since", [])
    #expect(try isOlder(device) && isOlder(device, "hidden"))
    #expect(try device.open().repair().after.isSound && !isOlder(device, "hidden"))
  }

  @Test func readsAnotherDeviceAndACopyLaidOverItAreNoOlderCopy() throws {
    let old = device.copy()
    _ = try device.open().paths()
    try putBack(old)
    #expect(try !isOlder(device))

    try device.open().add("new", [])
    try device.overlay(old)
    #expect(try !isOlder(device))

    let other = device.copy()
    try other.files.delete("/state/marks")
    try other.open().add("elsewhere", [])
    try putBack(other)
    #expect(try !isOlder(device))
  }

  @Test func noPowerCutPassesForAnOlderCopy() throws {
    device.files.folderMemory = .size
    for step in stride(from: 0, to: 60, by: 1) {
      let device = device.copy()
      let vault = try device.open()
      try vault.add("new", [])
      device.files.inject(.powerCut, atStep: device.files.steps + step)
      vault.use.end()
      for loss in Loss.all(seeds: 2) {
        #expect(try !device.afterPowerCut(loss).open().use.isOlderCopy, "\(step), \(loss)")
      }
    }
  }
}
