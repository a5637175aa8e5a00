import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferKit

struct JoinByPhraseTests {
  let pair: Pair
  let phrase = RecoveryPhrase()

  init() throws {
    pair = try Pair()
    try pair.a.changeKey(by: AddRecoveryPhrase(phrase))
    try pair.a.sync(pair.remote)
  }

  func join(_ heir: TestDevice, by phrase: RecoveryPhrase, as password: String = "heir") throws
    -> Vault
  {
    try heir.store.join(Name(pair.remote.name), pair.remote, phrase: phrase, automatic: false) {
      Password(password)
    }
  }

  @Test(arguments: [true, false])
  func theHeirGetsTheVaultAndItsNewPasswordReachesTheRemote(hasStore: Bool) throws {
    let heir = TestDevice()
    if hasStore { try heir.create("theirs").add("own", [.secret("own")]) }
    let vault = try join(heir, by: phrase)
    #expect(try vault.summary() == pair.a.summary() && vault.verify().isSound)
    #expect(try vault.sync(pair.remote).problems == [])
    #expect(try pair.newcomer(password: "heir").summary() == pair.a.summary())
    #expect(failure { try pair.newcomer() }?.kind == .wrongPassword)
    #expect(try pair.a.sync(pair.remote).needsNewPassword)
    if hasStore { #expect(try heir.unlock("theirs").paths() == ["own"]) }
  }

  @Test func aWrongOrRevokedPhraseMakesNoStore() throws {
    let heir = TestDevice()
    #expect(failure { try join(heir, by: RecoveryPhrase()) }?.kind == .wrongPassword)
    #expect(failure { try join(heir, by: phrase, as: "") }?.kind == .invalid)
    try pair.a.changeKey(by: RevokeRecoveryPhrases(password: Password(TestDevice.password)))
    try pair.devices[0].unlock().sync(pair.remote)
    #expect(failure { try join(heir, by: phrase) }?.kind == .wrongPassword)
    #expect(try heir.store.isVacant)
  }

  @Test func aVaultThatIsHereAlreadyKeepsItsPassword() throws {
    #expect(failure { try join(pair.devices[1], by: phrase) }?.kind == .conflict)
    #expect(try pair.devices[1].unlock().text(in: "mail") == "old")
  }

  @Test func cutShortItHasNotTouchedTheRemoteAndCanBeRunAgain() throws {
    let before = pair.remote.files
    for step in stride(from: 0, to: .max, by: 31) {
      let heir = TestDevice()
      heir.files.inject(.powerCut, atStep: step)
      _ = try? join(heir, by: phrase)
      #expect(pair.remote.files == before, "step \(step)")
      let vault = try join(heir.afterPowerCut(.seeded(step)), by: phrase)
      #expect(try vault.summary() == pair.a.summary() && vault.verify().isSound, "step \(step)")
      #expect(try vault.perform(ListRemotes()).count == 1, "step \(step)")
      if !heir.files.faultFired { return #expect(step > 0) }
    }
  }
}
