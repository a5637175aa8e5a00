import CofferBlocks
import CofferCrypto
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Foundation
import Synchronization
import Testing

@testable import CofferKit
@testable import CofferLedger

struct LockedFolderTests {
  let password = PrivateFolder.password
  let device: TestDevice
  let vault: Vault
  let before: [String]

  init() throws {
    let fixture = try PrivateFolder()
    (device, vault, before) = (fixture.device, fixture.vault, try fixture.vault.summary())
    try vault.protect(folder: "Private", with: password)
  }

  private func expectNothingShows(in vault: Vault) throws {
    #expect(try vault.paths() == ["Private", "plain"])
    for word in PrivateFolder.canaries + ["Private"] { #expect(try vault.search(word).isEmpty) }
    #expect(try vault.trash(recursively: true).isEmpty)
    #expect(try (vault.verify().items, vault.verify().bytes) == (1, 0))
    let request = GitLogin(url: "https://diary.example", username: nil, password: nil)
    #expect(try vault.perform(FindGitLogin(for: request)) == GitOffer())
    #expect(failure { try vault.item(at: "diary-titel") }?.description.contains("Private") == false)
    #expect(try vault.summary().count == 1)
    let said = try vault.notices { try $0.summary() }
    #expect(said.contains("'Private' was left out"))
    let extracted = try vault.notices { try $0.extract(.top, into: "/out") }
    #expect(device.files.paths(under: "/out").isEmpty)
    #expect(extracted.contains("'Private' was left out"))
  }

  @Test func whileLockedNothingInItShows() throws {
    try expectNothingShows(in: vault)
    try expectNothingShows(in: device.open())
    #expect(try vault.opened.summary() == before)
    try expectNothingShows(in: vault)
  }

  @Test func whatIsThereAndWhatIsNotGetTheSameAnswer() throws {
    let calls: [(ItemPath) throws -> Any] = [
      { try vault.item(at: $0) }, { try vault.value(in: $0) }, { try vault.items(in: $0) },
      { try vault.history(of: $0, reveal: false) }, { try vault.add($0, []) },
      { try vault.add($0, [], replacing: true) }, { try vault.edit($0, [.addTag("a")]) },
      { try vault.put(PrivateFolder.photo, at: $0) }, { try vault.bytes(of: $0) },
      { try vault.remove([$0], purging: true) }, { try vault.move([$0], to: "out") },
      { try vault.move(["plain"], to: $0) },
      { try vault.perform(EditItem($0, [], keeping: .deviceOnly)) },
      { try vault.extract($0, into: "/out") },
    ]
    let titles = ["diary-title", "binned-title", "deep-folder/photo-title", "absent", "no/such"]
    for (index, call) in calls.enumerated() {
      let errors = titles.map { title in failure { try call(ItemPath("Private/\(title)")) } }
      #expect(errors.allSatisfy { $0 == errors[0] && $0?.kind == .locked }, "call \(index)")
    }
    let id = try vault.opened.item(at: "Private/diary-title").id
    #expect(failure { try vault.item(at: ItemPath(id)) }?.kind == .notFound)
    #expect(failure { try vault.restore("Private/binned-title") }?.kind == .notFound)
  }

  @Test(arguments: [nil, "Private" as ItemPath])
  func lockingDropsTheKeyAndAllThatItOpened(path: ItemPath?) throws {
    #expect(
      failure { try vault.unlock(folder: "Private", with: Password("no")) }?.kind == .wrongPassword)
    try vault.unlock(folder: "Private", with: password)
    #expect(try vault.search("diary-tag").count == 1)
    weak var opened: Entry?
    opened = try vault.catalog.read { try $0.item("Private/diary-title") }
    let wasInMemory = opened != nil
    try vault.lock(folder: path)
    #expect(vault.catalog.openKeys.isEmpty)
    #expect(wasInMemory && opened == nil)
    try expectNothingShows(in: vault)
  }

  @Test func eachFolderHasItsOwnKey() throws {
    try vault.add("Other/a", [.secret("b")])
    try vault.protect(folder: "Other", with: Password("other"))
    #expect(try !vault.opened.paths().contains("Other/a"))
    try vault.unlock(folder: "Private", with: password)
    try vault.unlock(folder: "Other", with: Password("other"))
    try vault.move(["Private/deep-folder"], to: "Other/")
    try vault.lock(folder: "Private")
    #expect(try vault.bytes(of: "Other/deep-folder/photo-title") == PrivateFolder.photo)
    #expect(try device.open().opened.search("photo").isEmpty)
    #expect(failure { try vault.move(["Private"], to: "Other/") }?.kind == .invalid)
    #expect(
      failure { try vault.protect(folder: "Other/deep-folder", with: password) }?.kind == .invalid)
    #expect(failure { try vault.protect(folder: "Other", with: password) }?.kind == .conflict)
  }

  @Test func wrongPasswordsEarnDelays() throws {
    let start = device.clock.uptime
    for _ in 0..<4 { _ = failure { try vault.unlock(folder: "Private", with: Password("no")) } }
    #expect(device.clock.uptime > start)
  }

  @Test func aNewPasswordRewrapsOneKeyAndErasesTheOldWrap() throws {
    func stored() throws -> [ByteString] {
      try vault.catalog.read {
        $0.shared.entries.values.filter { $0.type != .folderKey }.map { ByteString($0.bytes) }
          .sorted()
      }
    }
    func wraps(in device: TestDevice) throws -> Bool {
      let ledger = try device.open().catalog.read { $0.shared }
      return try ledger.entries.values.contains { Array($0.bytes).includes(wrap) }
        || ledger.segments.contains {
          try $0.read(Entry.self, in: ledger.storage).contains { Array($0.bytes).includes(wrap) }
        }
    }
    try vault.fold()
    let wrap = try vault.catalog.read { try $0.wraps(at: "Private", for: .opening)[0].encoded }
    let (records, files, old) = (try stored(), try vault.files(.data), device.copy())
    let new = Password("new")
    #expect(
      failure { try vault.changePassword(ofFolder: "Private", from: new, to: new) }?.kind
        == .wrongPassword)
    try vault.changePassword(ofFolder: "Private", from: password, to: new)
    #expect(try stored() != records && vault.files(.data) == files)
    #expect(failure { try vault.opened }?.kind == .wrongPassword)
    #expect(try vault.proceed(OpenFolders(with: new)).summary() == before)
    #expect(try wraps(in: old) && !wraps(in: device))
  }

  @Test func insideItAllWorksAsOutside() throws {
    try vault.unlock(folder: "Private", with: password)
    #expect(try vault.history(of: "Private/diary-title", reveal: false).count == 2)
    try vault.edit("Private/diary-title", [.secret("later")])
    try vault.restore("Private/binned-title")
    try vault.move(["Private/diary-title"], to: "Private/New/renamed")
    #expect(try vault.restore(revision: 2, of: "Private/New/renamed").tags == ["diary-tag"])
    try vault.remove(["Private/deep-folder"], recursively: true)
    let inside = try vault.summary()
    try expectNothingShows(in: device.open())
    #expect(try device.open().opened.summary() == inside)

    try vault.move(["Private/New/renamed"], to: .top)
    #expect(try device.open().history(of: "renamed", reveal: false).count == 6)
    #expect(try device.open().text(in: "renamed") == "diary-secret")
    try vault.restore("Private/deep-folder", to: "out")
    #expect(try device.open().bytes(of: "out/photo-title") == PrivateFolder.photo)
  }

  @Test func unprotectingGivesAllBack() throws {
    #expect(
      failure { try vault.unprotect(folder: "Private", with: Password("no")) }?.kind
        == .wrongPassword)
    try vault.unprotect(folder: "Private", with: password)
    #expect(try device.open().summary() == before)
    #expect(try device.noticesOnUnlocking() == "")
    #expect(failure { try vault.unlock(folder: "Private", with: password) }?.kind == .invalid)
    try vault.protect(folder: "Private", with: Password("again"))
    #expect(failure { try vault.opened }?.kind == .wrongPassword)
  }

  @Test(arguments: [true, false])
  func itGoesToTheTrashAndComesBackWhole(isOpen: Bool) throws {
    let elsewhere = try device.open()
    try elsewhere.unlock(folder: "Private", with: password)
    if isOpen { try vault.unlock(folder: "Private", with: password) }
    #expect(failure { try vault.remove(["Private"]) }?.kind == .invalid)
    let said = try vault.notices { try $0.remove(["Private"], recursively: true) }
    #expect(said.contains("went with all that it holds"))
    for view in [vault, elsewhere, try vault.opened] {
      #expect(try view.paths() == ["plain"])
      #expect(try view.trash(recursively: true).map(\.isLocked) == [true])
    }
    try vault.restore("Private")
    try expectNothingShows(in: vault)
    #expect(try vault.opened.summary() == before)
  }

  @Test func noRestoredFolderBecomesOneWithIt() throws {
    try vault.add("Old/a", [])
    try vault.remove(["Old"], recursively: true)
    #expect(failure { try vault.restore("Old", to: "Private") }?.kind == .conflict)
    try vault.remove(["Private"], recursively: true)
    try vault.add("Private/a", [])
    #expect(failure { try vault.restore("Private") }?.kind == .conflict)
  }

  @Test(arguments: ["purge", "empty", "expire"])
  func purgingItNeedsNoKeyAndLeavesNothing(how: String) throws {
    try vault.remove(["Private"], recursively: true, purging: how == "purge")
    if how == "empty" { try vault.emptyTrash() }
    device.clock.isSynchronized = true
    device.clock.advance(seconds: how == "expire" ? 31 * 86_400 : 0)
    #expect(try vault.trash().isEmpty)
    try vault.compact()
    #expect(try vault.files(.data).isEmpty)
    #expect(
      try device.open().catalog.read { $0.shared.entries.values.count(where: \.isPlaced) } == 1)
  }

  @Test func emptyingTheTrashSparesWhatItCannotSee() throws {
    #expect(try vault.emptyTrash() == 0)
    #expect(try vault.opened.summary() == before)
    #expect(try vault.opened.emptyTrash() == 1)
  }

  @Test func compactingMovesItsFilesWithoutItsKey() throws {
    try vault.put(noise(2000), at: "small")
    let place = try vault.opened.files(of: "Private/deep-folder/photo-title")
    #expect(try vault.compact() > 0)
    #expect(try vault.files(.data).count == 1)
    #expect(try vault.opened.files(of: "Private/deep-folder/photo-title") != place)
    #expect(try vault.opened.bytes(of: "Private/deep-folder/photo-title") == PrivateFolder.photo)
  }

  @Test func verifyingNamesTheFolderAndNothingInIt() throws {
    let path: ItemPath = "Private/deep-folder/photo-title"
    let block = try vault.opened.files(of: path)[0]
    try device.files.put(device.files.contents(of: block) + [0], at: block)
    #expect(try vault.verify().faults.map(\.isRepairable) == [true])
    #expect(try vault.repair().after.isSound)

    try device.files.flipByte(of: vault.opened.files(of: path)[0], at: 0)
    #expect(try vault.verify().losses.map(\.item.path) == ["Private"])
    #expect(try vault.verify().faults.map(\.isRepairable) == [false])
    #expect(try vault.opened.verify().losses.map(\.item.path) == [path])
  }

  @Test func anEnvelopeWithNoWrapIsDamageUntilTheKeyComesBack() throws {
    let backup = device.copy()
    let key = try vault.catalog.read { try $0.wraps(at: "Private", for: .opening)[0].key }
    try vault.tamper { $0.remove(key) }
    let report = try device.open().verify()
    #expect(!report.isSound && report.losses.map(\.item.path) == ["Private"])
    #expect(try device.noticesOnUnlocking().contains("is missing"))
    #expect(failure { try vault.unlock(folder: "Private", with: password) }?.kind == .damaged)
    try vault.compact()

    // A change gives the backup a root that this store has not retired.
    try backup.open().edit("plain", [.addTag("later")])
    try device.overlay(backup)
    #expect(try device.open().verify().isSound && device.open().opened.summary() == before)
  }

  @Test func aBodyOpensOnlyInItsOwnEnvelopeAndSpoilsNoOther() throws {
    let (diary, photo) = try vault.opened.catalog.read {
      (try $0.item("Private/diary-title").id, try $0.item("Private/deep-folder/photo-title").id)
    }
    try vault.tamper { records in
      var record = try #require(records.rows[diary]).record
      let (own, other) = (
        record.envelopes[0], try #require(records.rows[photo]).record.envelopes[0]
      )
      record.envelopes = [
        Envelope(
          placement: own.placement, seal: own.seal, level: own.level, edits: own.edits,
          streams: own.streams, hasConflict: false, body: other.body)
      ]
      records.put(Entry(record))
    }
    let said = try vault.notices { try $0.unlock(folder: "Private", with: password) }
    #expect(said.contains("has been altered"))
    #expect(try vault.search("title").map(\.path.title) == ["photo-title"])
    #expect(try vault.verify().faults.map(\.isRepairable) == [false])
    #expect(failure { try vault.unprotect(folder: "Private", with: password) }?.kind == .locked)
  }
}
