import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferKit

/// Someone restores an archive, and then comes to a remote that has moved on since.
struct HeirTests {
  let pair: Pair
  let phrase = RecoveryPhrase()
  let heir = TestDevice()
  let words: SecretKey

  init() throws {
    pair = try Pair()
    words = pair.a.secretKey
    try pair.a.changeKey(by: AddRecoveryPhrase(phrase), at: [pair.remote])
    var bytes: [UInt8] = []
    _ = try pair.a.perform(WriteArchive(withDeviceOnly: false)) { bytes += $0 }
    try heir.files.put(bytes, at: "/archive")
    try pair.a.put(noise(30_000), at: "later")
    try pair.a.sync(pair.remote)
  }

  func inherit() throws -> Vault {
    _ = try heir.store.restore(
      archive: "/archive", recoveryPhrase: phrase.words.joined(separator: " "),
      newPassword: Password("heir"))
    let vault = try heir.unlock("heir")
    try vault.add("own", [.secret("own")])
    return vault
  }

  func join(on device: TestDevice) throws -> Vault {
    try device.store.join(Name(pair.remote.name), pair.remote, phrase: phrase, automatic: false) {
      Password("heir")
    }
  }

  func expectAll(in vault: Vault, under password: String = "heir") throws {
    let report = try vault.sync(pair.remote)
    #expect(report.problems == [] && !report.hasOffer && !report.hasRival)
    for vault in [vault, try pair.newcomer(password: password)] {
      #expect(try vault.bytes(of: "later") == noise(30_000) && vault.text(in: "own") == "own")
    }
  }

  @Test func theFirstSyncTakesInWhatCameAfterTheArchiveAndNoLaterOneDoes() throws {
    let before = pair.remote.files
    let vault = try inherit()
    try vault.add(pair.remote, password: "heir")
    try expectAll(in: vault)

    let aside = TestRemote(files: before)
    try pair.a.add("planted", [.secret("planted")])
    try pair.a.sync(aside)
    try pair.remote.put(aside.files.keys.filter { before[$0] == nil }) { aside.files[$0] }
    #expect(try vault.sync(pair.remote).hasOffer && !vault.paths().contains("planted"))
    #expect(try vault.copies().concerns.map(\.kind).contains(.changesOffered))
  }

  @Test func afterShuttingADeviceOutItIsOnlyOffered() throws {
    let vault = try inherit().rotateKey(newPassword: Password("wary"))
    try vault.add(pair.remote, password: "wary")
    #expect(try vault.sync(pair.remote).hasOffer && !vault.paths().contains("later"))
  }

  @Test func aRemoteWithANewerKeyIsJoinedAndNotAdded() throws {
    try pair.a.changeKey(by: ChangePassword(to: Password("unknown")), at: [pair.remote])
    let (vault, before) = (try inherit(), pair.remote.files)
    #expect(failure { try vault.add(pair.remote, password: "heir") }?.reason == .remoteHasMovedOn)
    #expect(pair.remote.files == before)
    #expect(
      failure { try heir.join(pair.remote, like: pair.a, password: "unknown") }?.kind == .conflict)
    try expectAll(in: join(on: heir))
    #expect(try heir.store.recover(with: phrase).paths().contains("later"))
  }

  @Test func thePhraseJoinsBothOfTwoKeysThatWereMadeAtOnce() throws {
    try pair.b.sync(pair.remote)
    try pair.a.changeKey(by: ChangePassword(to: Password("from a")))
    let kept = try pair.b.perform(ListRecoveryPhrases()).map { ($0.id, true) }
    try pair.b.changeKey(
      by: ChangePassword(to: Password("from b"), phrases: Dictionary(kept) { $1 }))
    try pair.a.add("own", [.secret("own")])
    try pair.b.add("other", [.secret("other")])
    for vault in [pair.a, pair.b] { try vault.sync(pair.remote) }
    let vault = try join(on: heir)
    try expectAll(in: vault)
    #expect(try vault.text(in: "other") == "other")
  }

  @Test func aRemoteWithANewPasswordAndNewWordsIsAddedAndFollowed() throws {
    let old = Password(TestDevice.password)
    try pair.a.changeKey(by: ReplaceSecretKey(with: SecretKey(), password: old), at: [pair.remote])
    try pair.a.changeKey(by: ChangePassword(to: Password("new")), at: [pair.remote])
    _ = try heir.store.restore(archive: "/archive", vaultPassword: old, secretKey: words)
    let (vault, before) = (try heir.unlock(), pair.remote.files)
    try vault.add("own", [.secret("own")])
    try vault.add(pair.remote)
    #expect(try vault.sync(pair.remote).needsNewPassword && pair.remote.files == before)
    try expectAll(in: vault.follow("new", words: pair.a.secretKey, at: pair.remote), under: "new")
  }
}
