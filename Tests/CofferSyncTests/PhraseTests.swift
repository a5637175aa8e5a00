import CofferBlocks
import CofferKitTestSupport
import CofferLedger
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferKit

struct PhraseTests {
  let pair: Pair
  let first = RecoveryPhrase()
  let second = RecoveryPhrase()
  let password = Password(TestDevice.password)

  init() throws { pair = try Pair() }

  /// Of both devices and the remote.
  func places(openedBy phrase: RecoveryPhrase) throws -> Int {
    try (pair.devices + [pair.copyOfRemote()]).count {
      (try? $0.copy().store.recover(with: phrase)) != nil
    }
  }

  func change(_ vault: Vault, deciding isKept: Bool? = nil) throws {
    let ids = try vault.perform(ListRecoveryPhrases()).map(\.id)
    let decisions = isKept.map { isKept in Dictionary(ids.map { ($0, isKept) }) { $1 } } ?? [:]
    try vault.changeKey(
      by: ChangePassword(to: Password("second"), phrases: decisions), at: [pair.remote])
  }

  @Test func twoThatAreMadeAtOnceBothWorkAndAreAnnouncedOnce() throws {
    try pair.a.changeKey(by: AddRecoveryPhrase(first))
    try pair.b.changeKey(by: AddRecoveryPhrase(second))
    try pair.meet()
    #expect(try places(openedBy: first) == 3 && places(openedBy: second) == 3)
    #expect(
      pair.notices.all.count == 2
        && pair.notices.all.allSatisfy { $0.utf8.printable.contains("has 2 phrases now") })
  }

  @Test(arguments: [true, false])
  func aNewPasswordWaitsForAWordOnAPhraseFromElsewhere(isKept: Bool) throws {
    try pair.b.changeKey(by: AddRecoveryPhrase(first))
    try pair.b.sync(pair.remote)
    let key = pair.a.epoch
    #expect(failure { try change(pair.a) }?.reason == .unconfirmedPhrases && pair.a.epoch == key)
    try change(pair.a, deciding: isKept)
    try pair.b.follow("second", at: pair.remote)
    try pair.meet()
    #expect(try places(openedBy: first) == (isKept ? 3 : 0))
    #expect(pair.notices.all.contains { $0.hasPrefix("Another device has ended") } != isKept)
  }

  @Test func onesOwnOutlastsAPasswordThatWasChangedWithoutHavingHeardOfIt() throws {
    try pair.b.changeKey(by: AddRecoveryPhrase(first))
    try change(pair.a)
    #expect(try places(openedBy: first) == 1)
    try pair.b.follow("second", at: pair.remote)
    try pair.meet()
    #expect(try places(openedBy: first) == 3)
  }

  @Test func aRevocationBeatsAPhraseThatIsMadeMeanwhile() throws {
    try pair.b.changeKey(by: AddRecoveryPhrase(first))
    try pair.a.changeKey(
      by: RevokeRecoveryPhrases(password: password, replacement: second), at: [pair.remote])
    #expect(try pair.b.sync(pair.remote).lag == .key)
    try pair.b.follow(TestDevice.password, at: pair.remote)
    try pair.meet()
    #expect(try places(openedBy: first) == 0 && places(openedBy: second) == 3)
    #expect(pair.notices.all.contains { $0.hasPrefix("Another device has ended") })
  }

  @Test func aRevokedPhraseAndAnOldCopyOpenNothingNew() throws {
    try pair.a.changeKey(by: AddRecoveryPhrase(first))
    try pair.a.sync(pair.remote)
    let (old, files) = (try pair.devices[0].copy().store.recover(with: first), pair.remote.files)
    try pair.a.changeKey(by: RevokeRecoveryPhrases(password: password), at: [pair.remote])
    // The old copy has the master key of the password, which has not changed, for the remote's old header.
    let ticket = try old.catalog.read { try $0.shared.remotes[0].ticket(in: old.storage.keyring) }
    let slots = SlotKeys(ticket, cipher: old.storage.keys.cipher)
    let new = pair.remote.files.keys.filter { files[$0] == nil }.compactMap(
      BlockName.init(leading:))
    #expect(new.count >= 4 && new.allSatisfy { slots.recognize($0) == nil })
    #expect(new.allSatisfy { old.storage.keys.recognize($0, as: BlockKind.allCases) == nil })
  }

  @Test func someoneWhoRecoversIsAskedNothingAndEndsNoOtherPhrase() throws {
    try pair.a.changeKey(by: AddRecoveryPhrase(first))
    try pair.b.changeKey(by: AddRecoveryPhrase(second))
    try pair.meet()
    let recovered = try pair.devices[1].store.recover(with: second)
    try change(recovered)
    #expect(try places(openedBy: first) == 1)
    try pair.a.follow("second", at: pair.remote)
    for vault in [pair.a, recovered] { try vault.sync(pair.remote) }
    #expect(try places(openedBy: first) == 3 && places(openedBy: second) == 3)
  }
}
