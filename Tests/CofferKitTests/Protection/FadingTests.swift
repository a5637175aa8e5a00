import CofferBlocks
import CofferCrypto
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Foundation
import Synchronization
import Testing

@testable import CofferKit

struct FadingTests {
  static let (hour, day) = (3600, 86_400)

  let device = TestDevice()
  let vault: Vault
  let start: Instant
  let deadline: Instant

  init() throws {
    vault = try device.create()
    start = device.clock.now
    deadline = start.adding(seconds: Int64(30 * Self.hour))
    try vault.add("plain", [])
    try vault.add("brief-title", "brief-secret", keeping: .fading(deadline))
    try device.put(
      Array("brief-bytes".utf8), at: "brief-file", in: vault, keeping: .fading(deadline))
  }

  /// A copy of the store as it is now, to be read later with the device's state as it is then.
  private func oldCopy() -> () throws -> TestDevice {
    let old = device.copy()
    return { [device] in
      let later = device.copy()
      try later.files.delete(TestDevice.folder)
      try later.overlay(old)
      return later
    }
  }

  @Test(arguments: [true, false])
  func atItsTimeItIsGoneWithItsHistoryAndPastTheTrash(isTrashed: Bool) throws {
    try vault.edit("brief-title", [.secret("second")])
    #expect(try vault.item(at: "brief-title").fades?.instant == deadline)
    if isTrashed { try vault.remove(["brief-title"]) }
    device.clock.advance(seconds: 30 * Self.hour - 1)
    #expect(try vault.summary().count == 3 && vault.search("brief-file").count == 1)
    let blocks = device.blocks.count
    device.clock.advance(seconds: 1)
    #expect(try vault.search("brief").isEmpty && vault.trash().isEmpty)
    #expect(failure { try vault.history(of: "brief-title", reveal: true) }?.kind == .notFound)
    #expect(
      try device.open().catalog.read { $0.ledger(.local)?.entries.values.map(\.presence) } == [
        .purged, .purged,
      ])
    #expect(try vault.compact() == 0 && vault.verify().isSound)
    #expect(device.blocks.count < blocks)
  }

  @Test func itsKeyDiesWithinADayThoughTheVaultIsNeverOpened() throws {
    let fade = try #require(
      try vault.catalog.read { try $0.tree.protection(of: $0.item("brief-title").id).fade })
    let (restored, revived) = (oldCopy(), device.copy())
    device.clock.now = deadline.adding(seconds: Int64(Self.day))
    try device.store.dayKeys.advance { _ in false }

    // With the clock and the record of the chain put back too, only the link itself is newer.
    let later = try restored()
    later.clock.now = start
    for name in ["latest", "synced"] {
      let path = FilePath("/state/day-keys/\(name)")
      try later.files.put(revived.files.contents(of: path), at: path)
    }
    #expect(try later.store.dayKeys.key(chain: fade.chain, deadline: deadline) == nil)
    #expect(
      try Onlooker(at: later.copy()).finds(["brief-title", "brief-secret", "brief-bytes", "plain"])
        == ["plain"])
    #expect(try later.open().paths() == ["plain"])
    // An old copy of a file keystore does revive it, as 'doctor' says.
    #expect(try revived.open().text(in: "brief-title") == "brief-secret")
  }

  @Test func settingTheClockBackRevivesNothingAndNewItemsStillFade() throws {
    let restored = oldCopy()
    device.clock.now = deadline
    #expect(try vault.paths() == ["plain"])
    device.clock.now = start
    #expect(try restored().open().paths() == ["plain"])

    try vault.add("new", "a", keeping: .fading(start.adding(seconds: 60)))
    #expect(try device.open().text(in: "new") == "a")
    device.clock.advance(seconds: 60)
    #expect(try vault.paths() == ["plain"])
  }

  @Test func aLargeJumpHidesAndDestroysNothing() throws {
    device.clock.advance(seconds: 400 * Self.day)
    #expect(try vault.paths() == ["plain"])
    #expect(try vault.notices { try $0.paths() }.contains(Remedy.confirmDate.description))
    try vault.add("written", [])
    try vault.compact()
    #expect(try vault.verify().isSound)
    device.clock.now = start
    #expect(try vault.text(in: "brief-title") == "brief-secret")
    #expect(try device.open().bytes(of: "brief-file") == Array("brief-bytes".utf8))
  }

  @Test(arguments: [true, false])
  func aLargeJumpDestroysOnceItIsBelieved(isSynchronized: Bool) throws {
    device.clock.advance(seconds: 400 * Self.day)
    device.clock.isSynchronized = isSynchronized
    if !isSynchronized { try device.store.dayKeys.advance { _ in true } }
    #expect(try vault.notices { try $0.paths() } == "")
    device.clock.now = start
    #expect(try device.open().paths() == ["plain"])
  }

  @Test func aKeystoreOutOfReachOnlyHides() throws {
    let link = device.files.paths(under: "/state/day-keys/links")[0]
    try device.files.setReadFault(.denied, at: link)
    #expect(try device.noticesOnUnlocking().contains("Fading items cannot be opened now"))
    let other = try device.open()
    try other.compact()
    #expect(try other.paths() == ["plain"])
    try device.files.setReadFault(nil, at: link)
    #expect(try other.bytes(of: "brief-file") == Array("brief-bytes".utf8))
  }

  @Test func itFadesInsideALockedFolderWithoutTheFoldersKey() throws {
    try vault.move(["brief-title", "brief-file"], to: "Private/")
    try vault.protect(folder: "Private", with: PrivateFolder.password)
    #expect(try vault.opened.item(at: "Private/brief-file").fades?.instant == deadline)
    device.clock.now = deadline
    #expect(try vault.paths() == ["Private", "plain"])
    #expect(try vault.catalog.read { $0.visibility.hidden.isEmpty })
  }

  @Test func itsTimeCanBeChangedOrTakenAway() throws {
    let later = deadline.adding(seconds: Int64(3 * Self.day))
    _ = try vault.perform(EditItem("brief-file", [], keeping: .usual))
    _ = try vault.perform(EditItem("brief-title", [], keeping: .fading(later)))
    _ = try vault.perform(EditItem("plain", [], keeping: .fading(deadline)))
    device.clock.advance(seconds: 3 * Self.day)
    #expect(try vault.paths() == ["brief-file", "brief-title"])
    #expect(try device.sibling().open().bytes(of: "brief-file") == Array("brief-bytes".utf8))
    for time in [start, device.clock.now, start.adding(seconds: Int64(4000 * Self.day))] {
      #expect(
        failure { try vault.perform(EditItem("brief-file", [], keeping: .fading(time))) }?.kind
          == .invalid)
    }
  }

  @Test func noOriginalIsDeletedForACopyThatFadesSooner() throws {
    let bytes = Array("brief-bytes".utf8)
    for keeping in [Keeping.usual, .deviceOnly, .fading(deadline.adding(seconds: 1))] {
      let outcome = try device.put(bytes, at: "brief-file", in: vault, keeping: keeping)
      #expect(outcome.failures.map { $0.error.description.contains(deadline.rfc3339) } == [true])
      #expect(try device.files.exists("/in/file"))
    }
    #expect(
      try device.put(bytes, at: "brief-file", in: vault, keeping: .fading(deadline)).removed == 1)
  }
}
