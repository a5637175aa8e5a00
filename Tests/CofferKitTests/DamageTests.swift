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

struct DamageTests {
  enum Harm: CaseIterable { case flip, cut, remove, badSector }

  static let contents: [ItemPath: [UInt8]] = [
    "a": noise(20_000, seed: 1), "b": noise(500, seed: 2), "c": noise(700, seed: 3),
  ]

  let device = TestDevice()
  let vault: Vault

  init() throws {
    vault = try device.create()
    try vault.add("folded", [.secret("one")])
    for (path, bytes) in Self.contents { try device.files.put(bytes, at: FilePath("/in/\(path)")) }
    _ = try vault.put(["/in/a", "/in/b", "/in/c"])
    try vault.fold()
    try vault.add("recent", [.secret("two")])
  }

  @Test(arguments: Harm.allCases)
  func anyOneFileCostsOnlyTheItemsInIt(harm: Harm) throws {
    let all = device.files.paths(under: TestDevice.folder)
    #expect(all.count == 10)
    for file in all {
      let copy = device.copy()
      switch harm {
      case .flip: try copy.files.flipByte(of: file, at: 40)
      case .cut: try copy.files.truncate(file, to: 40)
      case .remove: try copy.files.delete(file)
      case .badSector: try copy.files.setReadFault(.badSector(at: 40), at: file)
      }
      let doomed = try Set(Self.contents.keys.filter { try vault.files(of: $0).contains(file) })
      let opened = try copy.unlock()
      #expect(try opened.text(in: "folded") + opened.text(in: "recent") == "onetwo")
      for (path, bytes) in Self.contents {
        var given: [UInt8] = []
        let error = failure { try opened.read(path) { given += $0 } }
        #expect(doomed.contains(path) ? error?.kind == .damaged && given.isEmpty : given == bytes)
      }
      let (before, after) = try opened.repair()
      #expect(Set(before.losses.map(\.item.path)) == doomed)
      #expect(before.faults.map { "/store/\($0.file)" } == ["\(file)"])
      #expect(before.faults.map(\.isRepairable) == [doomed.isEmpty])
      #expect(after.isSound == doomed.isEmpty && after.losses == before.losses)
      // What could not be repaired is still mended by a backup of the one file.
      guard !doomed.isEmpty else { continue }
      try? copy.files.delete(file)
      try copy.files.put(device.files.contents(of: file), at: file)
      #expect(try opened.verify().isSound)
    }
  }

  @Test(arguments: [BlockKind.slot, .root])
  func bothCopiesDamagedIsNeitherAWrongPasswordNorAnEmptyVault(kind: BlockKind) throws {
    for file in try vault.files(kind) { try device.files.flipByte(of: file, at: 0) }
    let before = device.files.snapshot()
    #expect(failure { try device.unlock() }?.kind == .damaged)
    #expect(device.files.snapshot() == before)
  }

  @Test func noRootIsNotAnEmptyVault() throws {
    for file in try vault.files(.root) { try device.files.delete(file) }
    #expect(failure { try device.unlock() }?.kind == .damaged)
    #expect(failure { try vault.add("x", []) }?.kind == .damaged)
  }

  @Test func aLostSegmentStopsAllSweepingUntilABackupBringsItBack() throws {
    let (backup, whole, segments) = (device.copy(), try vault.summary(), try vault.files(.segment))
    for file in segments { try device.files.delete(file) }
    let notices = Notices()
    var store = device.store
    store.monitor = notices.monitor
    let opened = try store.unlock(with: Password(TestDevice.password))
    #expect(notices.all == [CofferError.incompleteCatalog.description])
    #expect(try opened.paths() == ["recent"])
    #expect(failure { try opened.item(at: "folded") }?.kind == .damaged)
    #expect(failure { try opened.compact() }?.kind == .damaged)
    #expect(try opened.extract(.top, into: "/out").failures.count == 1)
    #expect(try !opened.repair().after.isCatalogWhole)
    #expect(try device.copy().unlock().repair(acceptingLoss: true).after.isSound)
    for file in segments { try device.files.put(backup.files.contents(of: file), at: file) }
    #expect(try device.unlock().summary() == whole)
  }

  @Test func anUnreadableNewerRootIsNotPassedOverInSilence() throws {
    let older = device.copy()
    try vault.put(noise(100), at: "newest")
    for file in try vault.files(.root) { try device.files.flipByte(of: file, at: 0) }
    try device.overlay(older)
    let opened = try device.unlock()
    #expect(try !opened.verify().isCatalogWhole)
    #expect(failure { try opened.compact() }?.kind == .damaged)
    #expect(try opened.repair(acceptingLoss: true).after.isSound)
  }

  @Test func blocksSwappedBetweenFilesAreRefused() throws {
    let files = try vault.files(.data)
    let bytes = try files.map(device.files.contents)
    for (file, other) in zip(files, bytes.reversed()) { try device.files.put(other, at: file) }
    for path in Self.contents.keys {
      #expect(failure { try vault.bytes(of: path) }?.kind == .damaged)
    }
    #expect(try vault.verify().losses.map(\.item.path) == ["a", "b", "c"])
  }

  @Test func chunksOfAnotherFileAreRefused() throws {
    try vault.put(noise(500, seed: 9), at: "twin")
    let other = try vault.record(at: "twin").streams[0].extents
    let id = try vault.record(at: "b").id
    try vault.catalog.write { try $0.relocate([id], on: .shared) { _, _ in other } }
    #expect(failure { try vault.bytes(of: "b") }?.kind == .damaged)
    #expect(try vault.verify().losses.map(\.item.path) == ["b"])
  }

  @Test(arguments: [("recent", "password"), ("folded", "pin")])
  func aSealedValueOpensOnlyInItsOwnItemAndField(item: String, field: String) throws {
    let sealed = try #require(vault.record(at: "folded")[Field.secret("password")])
    try vault.alter(
      ItemPath(item), [Value(field: Field.secret(Name(field)), form: .sealed, data: sealed.data)])
    #expect(failure { try vault.value(of: field, in: ItemPath(item)) }?.kind == .damaged)
    #expect(try vault.verify().losses.map { "\($0.item.path) \($0.part)" } == ["\(item) \(field)"])
  }

  @Test func oneDamagedPhotoInAHundred() throws {
    let size = vault.heap.geometry.capacity - tagSize
    for number in 0..<100 {
      try device.files.put(noise(size, seed: number), at: FilePath("/photos/\(number).jpg"))
    }
    #expect(try vault.put(["/photos"]).done == 100)
    try device.files.flipByte(of: vault.files(of: "photos/42.jpg")[0], at: 9000)
    let outcome = try vault.extract("photos", into: "/out")
    #expect(outcome.done == 99 && outcome.failures.map(\.subject) == ["photos/42.jpg"])
    let written = device.files.snapshot(under: "/out")
    #expect(written.count == 99)
    for number in 0..<100 where number != 42 {
      let bytes = written[FilePath("/out/photos/\(number).jpg")] ?? []
      #expect(sha256(bytes) == sha256(noise(size, seed: number)))
    }
  }

  // MARK: Headers

  /// Puts a changed header, under its right name, in place of both copies.
  private func replaceHeaders(_ change: (inout [UInt8]) -> Void) throws {
    for (name, var bytes) in vault.keyed.header.copies {
      try device.files.delete(TestDevice.folder.appending(name))
      change(&bytes)
      try device.files.put(bytes, at: TestDevice.folder.appending(Header.fileName(of: bytes)))
    }
  }

  @Test(arguments: [
    (PasswordCost.pbkdf2(rounds: 599_999), "weaker"),
    (.argon2id(kibibytes: 8, passes: 3), "weaker"),
    (.argon2id(kibibytes: 1 << 40, passes: 3), "absurdly"),
    (.scrypt(logN: 200, r: 8, p: 1), "absurdly"), (.pbkdf2(rounds: 600_001), "does not match"),
  ])
  func anAlteredCostIsNamed(cost: PasswordCost, word: String) throws {
    let old = KeyDerivation.cheap.cost.encoded
    try replaceHeaders {
      $0.replaceSubrange($0.count - 49 - old.count..<$0.count - 49, with: cost.encoded)
    }
    var strict = device
    strict.adjust = { $0.isCostlyEnough = { $0.reachesFloor } }
    let error = try #require(failure { try strict.unlock() })
    #expect(error.kind == .damaged && error.description.contains(word), "\(error)")
  }

  @Test func aNewerFormatAsksForANewerCoffer() throws {
    try replaceHeaders { $0[6] = UInt8(Header.version + 1) }
    #expect(failure { try device.unlock() }?.description.contains("newer Coffer") == true)
  }

  @Test func aStoreWithoutHeadersIsDamagedAndNotVacant() throws {
    for (name, _) in vault.keyed.header.copies {
      try device.files.delete(TestDevice.folder.appending(name))
    }
    #expect(failure { try device.unlock() }?.kind == .damaged)
    #expect(failure { try device.create() }?.kind == .conflict)
  }
}
