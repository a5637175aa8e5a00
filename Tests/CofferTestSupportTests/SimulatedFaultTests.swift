import CofferSystem
import CofferTestSupport
import Glibc
import Synchronization
import Testing

struct SimulatedFaultTests {
  private let files = SimulatedFiles()

  @Test func everyChangeIsAStepAndNoReadIs() throws {
    let seen = Mutex<[Step]>([])
    files.onStep = { step in seen.withLock { $0.append(step) } }
    try files.makeFolder("/a")
    try files.write([1], to: "/a/b")
    _ = try (files.readAll("/a/b"), files.list("/a"), files.exists("/a"))
    try files.put([2], at: "/c")
    try files.setTime(of: "/a", to: Instant(seconds: 0))
    try files.remove("/a/b")
    _ = try files.syncVolume(of: "/")
    let steps = seen.withLock { $0 }
    #expect(
      steps.map(\.kind) == [
        .makeFolder, .draft, .write, .finish, .sync, .name, .sync, .syncFolder, .setTime, .remove,
        .syncVolume,
      ])
    #expect(steps.map(\.index) == Array(0..<files.steps))
  }

  @Test func anErrorStrikesOnce() {
    files.inject(.error(EIO), atStep: 1)
    #expect(errorCode { try files.makeFolder("/a") } == nil)
    #expect(!files.faultFired)
    #expect(errorCode { try files.makeFolder("/b") } == EIO)
    #expect(files.faultFired)
    #expect(errorCode { try #require(try files.makeFolder("/b")) } == nil)
  }

  @Test func aFullDiskStillRemoves() throws {
    try files.put([1], at: "/a")
    files.inject(.errorFromThenOn(ENOSPC), atStep: 0)
    #expect(errorCode { try files.draft("/b") } == ENOSPC)
    #expect(errorCode { try files.makeFolder("/b") } == ENOSPC)
    try files.remove("/a")
    files.clearFault()
    try files.write([2], to: "/b")
    #expect(files.snapshot() == ["/b": [2]])
  }

  @Test func afterAPowerCutEveryCallFails() throws {
    try files.put([1], at: "/a")
    files.inject(.powerCut, atStep: 0)
    #expect(try files.readAll("/a") == [1])
    #expect(errorCode { try files.remove("/a") } == EIO)
    #expect(errorCode { try files.remove("/a") } == EIO)
    #expect(errorCode { try files.exists("/a") } == EIO)
    #expect(try files.afterPowerCut(.nothing).readAll("/a") == [1])
  }

  @Test func spaceIsFreedByRemovalAndByDroppedDrafts() throws {
    files.capacity = 5
    try files.write([1, 2, 3], to: "/a")
    #expect(errorCode { try files.write([1, 2, 3], to: "/b") } == ENOSPC)
    try files.draft("/b").write([1, 2])
    #expect(files.usedBytes == 3)
    try files.remove("/a")
    try files.write([1, 2, 3, 4, 5], to: "/b")
    #expect(files.usedBytes == 5)
  }

  @Test func aPathCanBeUnreadable() throws {
    try files.put([1, 2, 3, 4], at: "/a/b")
    try files.setReadFault(.denied, at: "/a")
    try files.setReadFault(.denied, at: "/a/b")
    #expect(errorCode { try files.list("/a") } == EACCES)
    #expect(errorCode { try files.open("/a/b") } == EACCES)
    try files.setReadFault(.badSector(at: 2), at: "/a/b")
    let file = try files.open("/a/b")
    var buffer: [UInt8] = [0, 0]
    #expect(errorCode { try file.read(into: &buffer, 0..<2, at: 0) } == nil)
    #expect(errorCode { try file.read(into: &buffer, 0..<2, at: 1) } == EIO)
    #expect(errorCode { try file.read(into: &buffer, 0..<2, at: 3) } == nil)
  }

  @Test func aHookCanChangeAnOpenFile() throws {
    try files.put([1], at: "/a")
    let file = try files.open("/a")
    let before = try file.status()
    files.onStep = { [unowned files] _ in try? files.put([2, 3], at: "/a") }
    try files.makeFolder("/b")
    let after = try file.status()
    #expect(after.size == 2 && after.modified > before.modified)
  }

  @Test func aTestCanDamageFiles() throws {
    for path: FilePath in ["/d/b", "/d/a", "/d/e/c", "/x"] { try files.put([1, 2, 3], at: path) }
    #expect(files.paths(under: "/d") == ["/d/a", "/d/b", "/d/e/c"])
    try files.flipByte(of: "/d/a", at: 2)
    try files.truncate("/d/b", to: 1)
    try files.delete("/d/e")
    #expect(errorCode { try files.truncate("/x", to: 3) } == EINVAL)
    let after = files.afterPowerCut(.everythingUnsynced)
    #expect(after.snapshot(under: "/d") == ["/d/a": [1, 2, 2], "/d/b": [1]])
    #expect(files.usedBytes == 7)
  }
}
