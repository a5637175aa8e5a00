import CofferCrypto
import CofferDevice
import CofferFront
import CofferKit
import CofferSystem

extension Call {
  static let securityKeyCalls: Calls = [
    "securityKeys": { .array(try $0.openStore.securityKeys().map(\.json)) },
    "addSecurityKey": { call in
      call.store.environment.secretKeysAtHand.keep()
      // `keyPIN` is the new key's, and must not be tried on the one that opens the vault.
      let request = AddSecurityKey(
        named: call.filled("name")?.text, withPIN: !call.has("noPIN"),
        words: try call.has("words") ? SecretKey(words: call.secret("words")) : nil,
        pin: call.newKeyPIN)
      return try call.vaultByPassword().perform(request).json
    },
    "removeSecurityKey": done {
      try $0.vaultByPassword().perform(RemoveSecurityKey(named: $0.text("name")))
    },
    // For a vault that was unlocked elsewhere, when something takes the password.
    "touchSecurityKey": done { call in
      _ = try call.vault
      try call.touchSecurityKey()
    },
  ]
}

extension Call {
  /// Has the Secret Key at hand from now until the lock, if it is behind security keys.
  func touchSecurityKey() throws {
    let store = session.watchedStore
    store.environment.secretKeysAtHand.keep()
    guard try !store.securityKeys().isEmpty else { return }
    _ = try store.gettingSecurityKeyPIN(securityKeyPIN).keyedHeaders()
  }

  private var securityKeyPIN: @Sendable (String) throws -> SecretBytes {
    { name in
      guard filled("keyPIN") != nil else { throw CofferError.securityKeyPINNeeded(name) }
      return try secret("keyPIN")
    }
  }

  private var newKeyPIN: @Sendable (String) throws -> SecretBytes {
    { _ in
      guard filled("keyPIN") != nil else {
        throw CofferError(.invalid, "This security key has a PIN. Enter it too.")
      }
      return try secret("keyPIN")
    }
  }

  private func filled(_ name: String) -> [UInt8]? { form[name].flatMap { $0.isEmpty ? nil : $0 } }
}
