import CofferBlocks
import CofferCrypto
import CofferKitTestSupport
import CofferLedger
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferKit
@testable import CofferSync

struct StandardArchiveTests {
  let device = TestDevice()
  let vault: Vault
  let phrase = RecoveryPhrase()
  let password = Password(TestDevice.password)

  init() throws {
    vault = try device.create()
    try vault.add("mail", [.secret("secret")])
    try vault.put(noise(50_000), at: "film")
    try vault.changeKey(by: AddRecoveryPhrase(phrase))
  }

  func archive(of vault: Vault, withDeviceOnly: Bool = false) throws -> [UInt8] {
    var bytes: [UInt8] = []
    _ = try vault.perform(WriteArchive(withDeviceOnly: withDeviceOnly)) { bytes += $0 }
    return bytes
  }

  func holder(of bytes: [UInt8]) throws -> TestDevice {
    let other = TestDevice()
    try other.files.put(bytes, at: "/archive")
    return other
  }

  @discardableResult
  func restore(on other: TestDevice, _ password: Password, _ words: SecretKey?) throws
    -> Restoration
  {
    try other.store.restore(archive: "/archive", vaultPassword: password, secretKey: words)
  }

  @discardableResult
  func inherit(on other: TestDevice, by phrase: RecoveryPhrase) throws -> Restoration {
    try other.store.restore(
      archive: "/archive", recoveryPhrase: phrase.words.joined(separator: " "),
      newPassword: Password("heir"))
  }

  @Test func itTakesBothThePasswordAndTheWords() throws {
    let other = try holder(of: archive(of: vault))
    let strange = try TestDevice().create().secretKey
    #expect(failure { try restore(on: other, password, nil) }?.kind == .locked)
    #expect(failure { try restore(on: other, password, strange) }?.kind == .wrongPassword)
    #expect(
      failure { try restore(on: other, Password("x"), vault.secretKey) }?.kind == .wrongPassword)
    #expect(failure { try inherit(on: other, by: RecoveryPhrase()) }?.kind == .wrongPassword)
    #expect(try other.store.isVacant)
    #expect(try restore(on: other, password, vault.secretKey).way == .installed)
    #expect(try other.unlock().summary() == vault.summary())
  }

  @Test func theRememberedWordsServeWhenTheStoreIsGone() throws {
    try vault.backUp(to: "/archive")
    try device.files.delete(TestDevice.folder)
    #expect(try restore(on: device, password, nil).way == .installed)
    #expect(try device.unlock().text(in: "mail") == "secret")
  }

  @Test func anotherStoreGainsItUnderItsOwnPassword() throws {
    let other = try holder(of: archive(of: vault))
    try other.create("theirs")
    #expect(try restore(on: other, password, vault.secretKey).way == .added)
    #expect(try other.unlock().paths() == vault.paths() && other.unlock("theirs").paths() == [])
  }

  @Test func guessesAtItAreDelayed() throws {
    let other = try holder(of: archive(of: vault))
    for _ in 0..<5 { _ = failure { try restore(on: other, Password("x"), vault.secretKey) } }
    #expect(other.clock.uptime >= .seconds(1))
  }

  @Test func aVaultThatAPINHasOpenedWritesOneForThePassword() throws {
    let released = SecretBytes.random(count: 32)
    try QuickUnlock.pin.addSlot(under: released, to: vault)
    var held = try device.store.open(vault.keyed.ticket(.pin, secret: released))
    held.assurance = .unproven
    #expect(
      try restore(on: holder(of: archive(of: held)), password, vault.secretKey).failures == [])

    // As an earlier release has left a PIN.
    try vault.catalog.write { try $0.setState(PasswordRecipient?.none) }
    #expect(failure { try archive(of: held) }?.kind == .locked)
    try vault.backUpIfDue()
    #expect(
      try restore(on: holder(of: archive(of: held)), password, vault.secretKey).failures == [])
  }

  @Test func noneIsWrittenForAPasswordThatHasBeenReplaced() throws {
    try QuickUnlock.pin.addSlot(under: .random(count: 32), to: vault)
    try device.unlock().changePassword(to: Password("second"))
    #expect(failure { try archive(of: vault) } != nil)
  }

  @Test func anotherVaultOfTheStoreLearnsOnlyTheHeader() throws {
    let hidden = try device.store.addVault(password: Password("hidden"), at: [vault.keyed])
    let (bytes, shown) = (try archive(of: hidden), try archive(of: vault))
    try device.files.put(bytes, at: "/archive")
    #expect(failure { try restore(on: device, password, vault.secretKey) }?.kind == .wrongPassword)
    #expect(failure { try vault.openArchive(at: "/archive") { password } }?.kind == .invalid)
    let table = try #require(try ArchiveCover(at: "/archive", in: device.files).table)
    #expect(try table.header(under: vault.keyed.secret)?.header == vault.keyed.header)

    // Nothing in the clear is in the store, or in another archive of either vault.
    func runs(_ bytes: [UInt8]) -> Set<ArraySlice<UInt8>> {
      let table = bytes[Preamble.size..<Preamble.size + KeyTable.size]
      return Set(table.indices.dropLast(7).map { table[$0..<$0 + 8] })
    }
    let own = runs(bytes)
    #expect(try own.isDisjoint(with: runs(shown).union(runs(archive(of: hidden)))))
    for known in try hidden.heap.names().map(\.encoded) + [vault.keyed.header.salt] {
      #expect(!own.contains(known.prefix(8)))
    }
  }

  @Test func eachOfEightPhrasesOpensATableOfTheSameSize() throws {
    let (key, salt) = (Key<Role.Archive>.random(), noise(32))
    let pairs = try (0...9).map { _ in try RecoveryPhrase().key }
    func table(phrases: Int) throws -> KeyTable {
      try KeyTable(
        wrapping: key, salt: salt, at: vault.keyed, password: pairs[0].recipient,
        phrases: pairs.dropFirst().prefix(phrases).map(\.recipient))
    }
    for count in [0, 1, 8] {
      let made = try table(phrases: count)
      #expect(made.bytes.count == 1072)
      #expect(pairs.map { made.key(for: $0) == key } == pairs.indices.map { $0 <= count })
    }
    #expect(failure { try table(phrases: 9) }?.kind == .invalid)
  }

  @Test(arguments: [true, false])
  func deviceOnlyItemsGoOnlyWhenAsked(isAsked: Bool) throws {
    _ = try vault.perform(
      AddItem("here", type: .login, [.secret("here")], keeping: .deviceOnly, replacing: false))
    let other = try holder(of: archive(of: vault, withDeviceOnly: isAsked))
    try restore(on: other, password, vault.secretKey)
    #expect(try other.unlock().paths().contains("here") == isAsked)
  }

  @Test func afterANewKeyThePresentPasswordMergesItAndRepairNeedsNone() throws {
    try vault.backUp(to: "/archive")
    let former = device.copy()
    let rotated = try vault.rotateKey(newPassword: Password("second"))
    try device.files.delete(rotated.heap.path(of: rotated.blocks(of: "film")[0]))
    let report = try rotated.perform(Repair(acceptingLoss: false, from: "/archive"))
    #expect(!report.before.isSound && report.after.isSound)
    try rotated.remove(["mail"], purging: true)
    #expect(failure { try restore(on: device, password, nil) }?.kind == .wrongPassword)
    #expect(try restore(on: device, Password("second"), nil).returned == ["Restored/mail"])

    // The former key opens nothing that is written afterwards.
    try rotated.backUp(to: "/later")
    try former.files.put(#require(try device.files.read("/later", limit: 1 << 30)), at: "/later")
    let refusal = failure { try former.unlock().openArchive(at: "/later") { password } }
    #expect(refusal?.kind == .invalid)
  }

  @Test func thePhraseMergesItIntoAStoreThatHasANewerKey() throws {
    try vault.backUp(to: "/archive")
    try vault.changePassword(to: Password("forgotten"))
    try vault.remove(["mail"], purging: true)
    let done = try inherit(on: device, by: phrase)
    #expect(done.failures == [] && done.hasNewPassword)
    #expect(try device.unlock("heir").text(in: "Restored/mail") == "secret")
  }

  @Test func oneKeyTableIsEnough() throws {
    let bytes = try archive(of: vault)
    let ends = [Preamble.size + 200, bytes.count - Preamble.size - 200]
    for spoilt in [[ends[0]], [ends[1]], ends] {
      let other = try holder(of: bytes)
      for offset in spoilt { try other.files.flipByte(of: "/archive", at: offset) }
      let refusal = failure { try restore(on: other, password, vault.secretKey) }
      #expect(refusal?.kind == (spoilt == ends ? .damaged : nil))
    }
  }

  @Test func aWeakPasswordOfItsOwnIsRefusedUnlessInsistedOn() throws {
    #expect(failure { try vault.backUp(to: "/archive", password: Password("a")) }?.kind == .invalid)
    #expect(try !device.files.exists("/archive"))
    try vault.backUp(to: "/archive", password: Password("a"), evenIfWeak: true)
    #expect(try device.store.restore(archive: "/archive", password: Password("a")).way == .merged)
  }

  @Test func anHeirsRestoreCanBeCutShortAndRunAgain() throws {
    let start = try holder(of: archive(of: vault))
    for step in stride(from: 0, to: .max, by: 61) {
      let other = start.copy()
      other.files.inject(.powerCut, atStep: other.files.steps + step)
      _ = try? inherit(on: other, by: phrase)
      let next = other.afterPowerCut(.seeded(step))
      let done = try inherit(on: next, by: phrase)
      #expect(done.failures == [] && done.hasNewPassword, "step \(step)")
      #expect(try next.unlock("heir").summary() == vault.summary(), "step \(step)")
      #expect(failure { try next.unlock() }?.kind == .wrongPassword, "step \(step)")
      if !other.files.faultFired { return #expect(step > 0) }
    }
  }
}
