import CofferSystem
import CofferTestSupport
import Testing

/// The simulation must lose all that a disk may lose, or the tests that rest on it prove nothing.
struct SimulatedDurabilityTests {
  private let files = SimulatedFiles()
  private let bytes: [UInt8] = [1, 2, 3, 4]

  private var durable: [FilePath: [UInt8]] { files.afterPowerCut(.everythingUnsynced).snapshot() }

  private func draft(_ path: FilePath) throws -> any DraftFile {
    let draft = try files.draft(path)
    try draft.write(bytes[...])
    return draft
  }

  @Test(arguments: [false, true])
  func aNameNeedsItsFolderAndItsLinkCount(folderFirst: Bool) throws {
    let file = try draft("/a")
    try file.sync()
    try file.name(replacing: false)
    if folderFirst { try files.syncFolder("/") } else { try file.sync() }
    #expect(durable == [:])
    if folderFirst { try file.sync() } else { try files.syncFolder("/") }
    #expect(durable == ["/a": bytes])
  }

  @Test func contentWrittenAfterTheSyncIsLost() throws {
    let file = try draft("/a")
    try files.publish([file])
    try file.write([5])
    #expect(files.snapshot() == ["/a": bytes + [5]])
    #expect(durable == ["/a": bytes])
  }

  @Test func anUnsyncedFolderTakesItsFilesWithIt() throws {
    try files.makeFolder("/a")
    try files.write(bytes, to: "/a/b")
    #expect(durable == [:])
    try files.syncFolder("/")
    #expect(durable == ["/a/b": bytes])
  }

  @Test func anUnsyncedRemovalIsUndone() throws {
    try files.put(bytes, at: "/a/b")
    try files.remove("/a/b")
    try files.removeEmptyFolder("/a")
    #expect(durable == ["/a/b": bytes])
    #expect(files.afterPowerCut(.everythingUnsynced).usedBytes == 4)
    try files.syncFolder("/")
    #expect(durable == [:])
  }

  @Test(arguments: [false, true])
  func syncingTheVolumeSavesEverythingWhereSupported(isSupported: Bool) throws {
    files.supportsSyncVolume = isSupported
    try files.put([9], at: "/old")
    try files.makeFolder("/a")
    try draft("/a/b").name(replacing: false)
    try files.remove("/old")
    #expect(try files.syncVolume(of: "/") == isSupported)
    #expect(durable == (isSupported ? ["/a/b": bytes] : ["/old": [9]]))
  }

  @Test func aKilledProcessLosesOnlyItsDraftsAndSyncsNothing() throws {
    try draft("/a").name(replacing: false)
    let unnamed = try draft("/b")
    let restarted = withExtendedLifetime(unnamed) { files.afterPowerCut(.nothing) }
    #expect(restarted.snapshot() == ["/a": bytes])
    #expect(restarted.usedBytes == 4)
    #expect(restarted.afterPowerCut(.everythingUnsynced).snapshot() == [:])
  }

  @Test func seedsReachEveryKindOfOutcomeAndRepeat() throws {
    try files.put([9], at: "/old")
    try draft("/new").name(replacing: false)
    try files.remove("/old")
    let outcomes = (0..<200).map { files.afterPowerCut(.seeded($0)).snapshot() }
    #expect(Set(outcomes.map { Set($0.keys) }) == [[], ["/old"], ["/new"], ["/old", "/new"]])
    let contents = Set(outcomes.compactMap { $0["/new"] })
    #expect(contents.isSuperset(of: [bytes, [], [1, 2], [1, 2, 0, 0], [0, 0, 0, 0]]))
    #expect(outcomes == (0..<200).map { files.afterPowerCut(.seeded($0)).snapshot() })
  }

  @Test func anUnsyncedTimeIsLost() throws {
    try files.put(bytes, at: "/a", modified: Instant(seconds: 1))
    try files.setTime(of: "/a", to: Instant(seconds: 2))
    let after = files.afterPowerCut(.everythingUnsynced)
    #expect(try after.status(of: "/a", followingLinks: true)?.modified == Instant(seconds: 1))
  }

  @Test func aCopyGoesItsOwnWay() throws {
    try files.write(bytes, to: "/a")
    let lock = try files.tryLock("/", exclusive: true)
    let copy = withExtendedLifetime(lock) { files.copy() }
    #expect(copy.steps == 0)
    #expect(try copy.tryLock("/", exclusive: true) != nil)
    try copy.flipByte(of: "/a", at: 0)
    #expect(try copy.contents(of: "/a") == [0, 2, 3, 4])
    #expect(try files.contents(of: "/a") == bytes)
  }
}
