import CofferBlocks
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferKit

struct RecoveryTests {
  let prepared = TestDevice()
  let old = RecoveryPhrase()

  init() throws {
    let vault = try prepared.create()
    try vault.add("a", [.secret("kept")])
    try vault.changeKey(by: AddRecoveryPhrase(old))
    _ = try prepared.files.syncVolume(of: "/")
  }

  func opens(_ phrase: RecoveryPhrase?, _ device: TestDevice) throws -> Bool {
    do {
      return try phrase.map { try device.copy().store.recover(with: $0).text(in: "a") } == "kept"
    } catch let error as CofferError where error.kind == .wrongPassword { return false }
  }

  @Test(arguments: ["set", "replace", "revoke"])
  func aPowerCutAtAnyStepLeavesTheOldPhraseOrTheNew(change: String) throws {
    if change == "set" { try prepared.open().revoke() }
    let new = change == "revoke" ? nil : RecoveryPhrase()
    let (before, after) = ([change != "set", false], [false, new != nil])
    for step in 0... {
      let device = prepared.copy()
      let vault = try device.open()
      device.files.inject(.powerCut, atStep: device.files.steps + step)
      let error = failure {
        if let new, change == "set" {
          try vault.changeKey(by: AddRecoveryPhrase(new))
        } else {
          try vault.revoke(for: new)
        }
      }
      let isSaved = error == nil
      for loss in [Loss.nothing, .everythingUnsynced, .seeded(step)] {
        let cut = device.afterPowerCut(loss)
        let state = try [opens(old, cut), opens(new, cut)]
        #expect(state == after || state == before && !isSaved, "step \(step), \(loss)")
        let reopened = try cut.open()
        #expect(
          try reopened.perform(ListRecoveryPhrases()).isEmpty != state.contains(true),
          "step \(step), \(loss)"
        )
        #expect(try reopened.verify().isSound && reopened.paths() == ["a"], "step \(step), \(loss)")
        // Two copies each of the root and of every slot, the signs, and no orphan.
        let signs = reopened.storage.signs.own.count
        #expect(cut.blocks.count == (state.contains(true) ? 6 : 4) + signs, "step \(step), \(loss)")
      }
      if !device.files.faultFired { return #expect(isSaved && step > 5) }
    }
  }

  @Test func thePasswordRepairsARecoverySlotWithoutThePhrase() throws {
    let vault = try prepared.open()
    let copies = try vault.catalog.read {
      $0.shared.slots.filter { $0.purpose == .recovery }.flatMap(\.copies)
    }
    for copy in copies { try prepared.files.delete(vault.heap.path(of: copy)) }
    #expect(try !opens(old, prepared))
    let (before, after) = try vault.repair()
    #expect(before.faults.count == 2 && after.isSound)
    #expect(try opens(old, prepared))
  }

  @Test func aRevokedSlotThatComesBackFromABackupOpensNothing() throws {
    let backup = prepared.copy()
    try prepared.open().revoke()
    try prepared.overlay(backup)
    #expect(try !opens(old, prepared))
  }

  @Test func aPhraseOpensItsOwnVaultAndNoOther() throws {
    let store = prepared.store
    let other = try store.addVault(password: Password("another"), at: store.keyedHeaders())
    let phrase = RecoveryPhrase()
    try other.changeKey(by: AddRecoveryPhrase(phrase))
    #expect(try store.recover(with: phrase).id == other.id && opens(old, prepared))
  }
}

extension Vault {
  fileprivate func revoke(for replacement: RecoveryPhrase? = nil) throws {
    try changeKey(
      by: RevokeRecoveryPhrases(password: Password(TestDevice.password), replacement: replacement))
  }
}
