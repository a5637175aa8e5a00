import CofferBlocks
import CofferCrypto
import CofferKitTestSupport
import CofferLedger
import CofferSystem
import CofferTestSupport
import Foundation
import Synchronization
import Testing

@testable import CofferKit

struct FileTests {
  let device = TestDevice()
  let vault: Vault
  var files: SimulatedFiles { device.files }

  init() throws { vault = try device.create() }

  @Test func aTreeComesBackWithItsNamesAndDates() throws {
    let date = Instant(seconds: -1000, nanoseconds: 5)
    let names = [Array("empty".utf8), [0xff, 0xfe], Array("sub/a:b\\c\n".utf8)]
    for (size, name) in names.enumerated() {
      try files.put(noise(size), at: FilePath("/in").appending(name), modified: date)
    }
    try files.putFolder("/in/hollow")
    try files.setTime(of: "/in/sub", to: date)
    #expect(try vault.put(["/in/"], in: "P") == Outcome(done: 3, bytes: 3))
    #expect(try vault.put(["/in"], in: "P") == Outcome(identical: 3))
    #expect(try vault.extract("P/in", into: "/out") == Outcome(done: 3, bytes: 3))
    let after = files.afterPowerCut(.everythingUnsynced)
    for (size, name) in names.enumerated() {
      let path = FilePath("/out/in").appending(name)
      #expect(try after.contents(of: path) == noise(size))
      #expect(try after.status(of: path, followingLinks: false)?.modified == date)
    }
    #expect(try files.status(of: "/out/in/sub", followingLinks: false)?.modified == date)
    #expect(try after.exists("/out/in/hollow"))
    #expect(try vault.extract("P/in", into: "/out") == Outcome(identical: 3))
  }

  @Test func manyFilesOfEverySizeComeBackThoughOneCannotBeRead() throws {
    let edges = [0, 1, 65_535, 65_536, 65_537, 131_072, (256 << 10) - 1, 256 << 10]
    let sizes = edges + Array(2..<110)
    for size in sizes { try files.put(noise(size), at: FilePath("/in/\(size)")) }
    try files.put([1], at: "/in/5-denied")
    try files.setReadFault(.denied, at: "/in/5-denied")
    let outcome = try vault.put(["/in"])
    #expect(outcome.done == sizes.count && outcome.failures.count == 1)
    #expect(try vault.extract("in", into: "/out").done == sizes.count)
    for size in sizes {
      #expect(try files.contents(of: FilePath("/out/in/\(size)")) == noise(size))
    }
  }

  @Test func extractingIntoTheEmptyPathIsRefused() throws {
    for path in ["a", "b"] as [ItemPath] { try vault.put([1], at: path) }
    #expect(failure { try vault.extract(.top, into: "") }?.kind == .invalid)
  }

  @Test func oddSourcesFailAloneAndAreNotDeleted() throws {
    for name in ["good", "denied", "rotten", "shut/x"] {
      try files.put(noise(100), at: FilePath("/in/\(name)"))
    }
    try files.setReadFault(.denied, at: "/in/denied")
    try files.setReadFault(.denied, at: "/in/shut")
    try files.setReadFault(.badSector(at: 50), at: "/in/rotten")
    try files.putLink(at: "/in/up", to: "/in")
    try files.putLink(at: "/loop", to: "/loop")
    let outcome = try vault.put(["/in", "/loop", "/absent"], moving: true)
    #expect(outcome.done == 1 && outcome.removed == 1)
    #expect(
      outcome.failures.map(\.subject).sorted()
        == ["/absent", "/in/denied", "/in/rotten", "/in/shut", "/in/up", "/loop"])
    #expect(files.paths(under: "/in") == ["/in/denied", "/in/rotten", "/in/shut/x"])
    #expect(try vault.paths() == ["in", "in/good"])
  }

  @Test func aFolderThatWasNotStoredIsNotDeleted() throws {
    try vault.add("in/hollow", [])
    try files.putFolder("/in/hollow")
    #expect(try vault.put(["/in"], moving: true).failures.count == 1)
    #expect(try files.exists("/in/hollow"))
  }

  @Test func theStoreAndItsKeysAreNeverMovedIntoIt() throws {
    try files.putLink(at: "/alias", to: "/store/blocks")
    let sources = ["/store", "/state/keys", "/alias/00", "\(device.blocks[0])"]
    let outcome = try vault.put(sources, moving: true)
    #expect(outcome.failures.count == 4 && outcome.removed == 0)
    #expect(try device.unlock().verify().isSound)
  }

  @Test(arguments: [1, 2], [1000, 1_050_000])
  func aFileThatChangesMeanwhileKeepsItsOriginal(atReading: Int, size: Int) throws {
    try files.put(noise(size), at: "/f")
    var watched = vault
    watched.monitor.progress = { [files] done, _ in
      if done == size * atReading { try? files.put(noise(size, seed: 1), at: "/f") }
    }
    let outcome = try watched.put(["/f"], moving: true)
    // A small file has been read whole before its progress is told.
    let isStored = atReading == 2 || size == 1000
    #expect(outcome.failures.count == 1 && outcome.done == (isStored ? 1 : 0))
    #expect(try files.contents(of: "/f") == noise(size, seed: 1))
    #expect(try vault.files(.data).isEmpty == !isStored)
  }

  @Test func aCopyThatReadsBackWrongKeepsItsOriginal() throws {
    try files.put(noise(1000), at: "/f")
    #expect(try vault.put(["/f"]).done == 1)
    try files.flipByte(of: vault.files(.data)[0], at: 0)
    #expect(try vault.put(["/f"], moving: true).failures.map(\.error.kind) == [.damaged])
    #expect(try vault.put(["/f"], moving: true, replacing: true).removed == 1)
    #expect(try vault.bytes(of: "f") == noise(1000))
  }

  @Test func oneTargetTwiceLosesNeither() throws {
    for (path, byte): (FilePath, UInt8) in [("/a/f", 1), ("/b/f", 2), ("/c/f", 1)] {
      try files.put([byte], at: path)
    }
    let outcome = try vault.put(["/a/f", "/b/f", "/c/f", "/a/f"], moving: true)
    #expect(outcome.failures.map(\.subject) == ["/b/f"])
    #expect(try vault.bytes(of: "f") == [1] && files.contents(of: "/b/f") == [2])
    #expect(failure { try vault.put([2], at: "f") }?.kind == .conflict)
    try vault.put([2], at: "f", replacing: true)
    _ = try vault.restore(revision: 1, of: "f")
    #expect(try vault.bytes(of: "f") == [1])
  }

  @Test(arguments: [
    Array("../../x".utf8), Array("..".utf8), Array(".".utf8), [], [0], Array("/abs".utf8),
    Array(String(repeating: "é", count: 150).utf8),
    // Cut between characters, these could shrink to `..` and `.`.
    [46, 46, 0xc3] + [UInt8](repeating: 0x80, count: 300),
    [46] + [UInt8](repeating: 0x80, count: 300),
  ])
  func noTitleLeadsOutOfTheFolder(title: [UInt8]) throws {
    try vault.put([1], at: "folder/inner")
    try vault.put([2], at: "one")
    try vault.put([3], at: "two")
    try vault.catalog.write { transaction in
      for entry in Array(transaction.snapshot.tree.entries.values) where entry.title != "inner" {
        var record = try entry.record
        record.change([Value(field: Field.title, form: .open, data: title[...])], at: vault.now)
        try transaction.save(record)
      }
    }
    #expect(try vault.extract(.top, into: "/deep/out") == Outcome(done: 3, bytes: 3))
    let written = files.snapshot(under: "/deep/out")
    #expect(Set(written.values) == [[1], [2], [3]])
    #expect(written.keys.count { $0.parent == "/deep/out" } == 2)
  }

  @Test(arguments: [false, true])
  func aLinkInTheWayIsNotFollowed(replacing: Bool) throws {
    try vault.put([1], at: "folder/f")
    try vault.put([2], at: "file")
    try files.put([9], at: "/elsewhere/precious")
    try files.putLink(at: "/out/folder", to: "/elsewhere")
    try files.putLink(at: "/out/file", to: "/elsewhere/precious")
    #expect(
      try vault.extract(.top, into: "/out", replacing: replacing).failures.count
        == (replacing ? 1 : 2))
    #expect(files.snapshot(under: "/elsewhere") == ["/elsewhere/precious": [9]])
  }

  /// - Parameter between: How many files lie between the two, which can then be in different batches.
  @Test(arguments: [0, 300], [false, true])
  func oneExtractedFileNeverReplacesAnother(between: Int, ignoresCase: Bool) throws {
    try files.put([1], at: "/in/F/z")
    for index in 0..<between { try files.put([], at: FilePath("/in/F/z\(index)")) }
    try files.put([2], at: "/in/f/z")
    _ = try vault.put(["/in"])
    if ignoresCase { files.ignoreCase() }
    // The second time, both names are taken from the start.
    for _ in 0..<2 {
      let outcome = try vault.extract("in", into: "/out", replacing: true)
      #expect(outcome.failures.map(\.error.kind) == (ignoresCase ? [.conflict] : []))
      let contents = files.snapshot(under: "/out").values
      #expect(contents.count == outcome.done && outcome.done == between + (ignoresCase ? 1 : 2))
      #expect(contents.contains([1]) && contents.contains([2]) != ignoresCase)
    }
  }

  @Test func anInterruptedExtractionLeavesNoPartialFile() throws {
    for name in ["a", "b"] { try vault.put(noise(5000), at: "F/\(name)") }
    for step in 0... {
      let copy = device.copy()
      let opened = try copy.unlock()
      copy.files.inject(.powerCut, atStep: copy.files.steps + step)
      let isDone = (try? opened.extract("F", into: "/out"))?.failures.isEmpty == true
      let written = copy.files.afterPowerCut(.seeded(step)).snapshot(under: "/out")
      #expect(written.values.allSatisfy { $0 == noise(5000) } && (written.count == 2 || !isDone))
      if !copy.files.faultFired { break }
    }
  }

  @Test(.enabled(if: samplesAreExpected))
  func realPhotosAndVideosComeBackOnTheRealDisk() throws {
    let (folder, disk, media) = (try TemporaryFolder(), DiskFiles(), try samplePath("media"))
    var environment = Environment.forTests(files: disk, stateFolder: folder["state"])
    environment.geometry = .standard
    let store = Store(folder: folder["store"], environment: environment)
    let names = try disk.list(media)
    let stored = try store.create(password: Password("p"), derivation: .cheap).put(["\(media)"])
    #expect(stored.done == names.count && names.count > 10)
    #expect(
      try store.unlock(with: Password("p")).extract("media", into: "\(folder["out"])") == stored)
    for name in names {
      let copy = try disk.readAll(folder["out/media"].appending(name))
      #expect(try sha256(copy) == sha256(disk.readAll(media.appending(name))))
    }
  }
}
