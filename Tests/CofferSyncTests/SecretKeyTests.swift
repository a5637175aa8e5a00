import CofferBlocks
import CofferKitTestSupport
import CofferLedger
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferKit

struct SecretKeyTests {
  let pair: Pair
  let old: SecretKey
  let new = SecretKey()
  let password = Password(TestDevice.password)

  init() throws {
    pair = try Pair()
    old = pair.a.secretKey
  }

  func replace(in vault: Vault, with words: SecretKey? = nil) throws {
    try vault.changeKey(
      by: ReplaceSecretKey(with: words ?? new, password: password), at: [pair.remote])
  }

  func opens(_ password: String, with words: SecretKey, on device: TestDevice) -> Bool {
    (try? device.copy().store.unlock(with: Password(password), secretKey: words)) != nil
  }

  @Test func theOldWordsOpenNeitherTheStoreNorTheRemoteNorTheOtherDevice() throws {
    try replace(in: pair.a)
    #expect(try pair.devices[0].unlock().secretKey.words == new.words)
    #expect(try pair.b.sync(pair.remote).lag == .key)
    #expect(
      failure { try pair.b.follow(TestDevice.password, at: pair.remote) }?.reason == .newWordsNeeded
    )
    try pair.b.follow(TestDevice.password, words: new, at: pair.remote)
    try pair.meet()
    for device in try pair.devices + [pair.copyOfRemote()] {
      #expect(
        opens(TestDevice.password, with: new, on: device)
          && !opens(TestDevice.password, with: old, on: device))
    }
  }

  @Test func anotherVaultOpensThroughAnyNumberOfChangesAndThenMovesOn() throws {
    let (device, phrase, last) = (pair.devices[0], RecoveryPhrase(), SecretKey())
    let hidden = try device.store.addVault(password: Password("hidden"))
    try hidden.add("diary", [.secret("kept")])
    try hidden.changeKey(by: AddRecoveryPhrase(phrase))
    let blocks = try OwnBlocks(of: hidden).all()
    try replace(in: pair.a)
    try replace(in: pair.a, with: last)
    #expect(try blocks.allSatisfy(pair.a.heap.contains) && opens("hidden", with: old, on: device))
    #expect(try device.copy().store.recover(with: phrase).text(in: "diary") == "kept")
    #expect(failure { try pair.a.changePassword(to: Password("hidden")) }?.kind == .conflict)
    #expect(failure { try device.store.addVault(password: Password("hidden")) }?.kind == .conflict)

    #expect(try device.unlock("hidden").text(in: "diary") == "kept")
    #expect(opens("hidden", with: last, on: device) && !opens("hidden", with: old, on: device))
    #expect(try device.copy().store.recover(with: phrase).secretKey.words == last.words)
  }

  @Test func aStoreGainsTheSameWithOrWithoutAnotherVault() throws {
    let gains = try [false, true].map { hasOther in
      let device = pair.devices[0].copy()
      if hasOther { _ = try device.store.addVault(password: Password("hidden")) }
      func sizes() -> [Int] { device.files.snapshot(under: "/").values.map(\.count) }
      let before = sizes()
      try device.unlock().changeKey(by: ReplaceSecretKey(with: new, password: password))
      return [sizes().count - before.count, sizes().reduce(0, +) - before.reduce(0, +)]
    }
    #expect(gains[0] == gains[1])
  }

  @Test(arguments: [true, false])
  func aPowerCutLeavesEveryVaultOpenToThisDevice(whileMovingOn: Bool) throws {
    let start = pair.devices[0]
    try start.store.addVault(password: Password("hidden")).add("diary", [.secret("kept")])
    if whileMovingOn { try replace(in: pair.a) }
    _ = try start.files.syncVolume(of: "/")
    for step in 0... {
      let device = start.copy()
      let vault = try device.unlock()
      device.files.inject(.powerCut, atStep: device.files.steps + step)
      if whileMovingOn {
        _ = try? device.unlock("hidden")
      } else {
        _ = try? vault.changeKey(by: ReplaceSecretKey(with: new, password: password))
      }
      let next = device.afterPowerCut(.seeded(step))
      for _ in 0..<2 {
        #expect(try next.unlock().text(in: "mail") == "old", "step \(step)")
        #expect(try next.unlock("hidden").text(in: "diary") == "kept", "step \(step)")
      }
      #expect(try next.unlock().verify().isSound, "step \(step)")
      if !device.files.faultFired { return #expect(step > 5) }
    }
  }

  @Test func aLostCopyOfTheFormerKeysIsFoundAndMended() throws {
    try replace(in: pair.a)
    let device = pair.devices[0]
    try device.files.delete(TestDevice.folder.appending("former-\(pair.a.keyed.header.id)-0"))
    let (before, after) = try pair.a.repair()
    #expect(before.faults.count == 1 && after.isSound)
  }
}
