import CofferCrypto
import CofferDevice
import CofferLedger

extension Store {
  /// The same store, with a way to get the PIN of a security key that was added with one.
  ///
  /// If this device keeps the Secret Key behind security keys, ``unlock(with:secretKey:)`` asks for
  /// a touch through the ``monitor``'s notices, and waits for it.
  ///
  /// - Parameter pin: It is given the key's name. A key blocks its PIN after a few wrong ones.
  public func askingForSecurityKeyPIN(_ pin: @escaping @Sendable (_ name: String) throws -> String)
    -> Store
  {
    gettingSecurityKeyPIN { SecretBytes(copying: try pin($0).utf8) }
  }

  package func gettingSecurityKeyPIN(_ pin: @escaping @Sendable (String) throws -> SecretBytes)
    -> Store
  {
    var environment = environment
    environment.securityKeyPIN = pin
    var store = Store(folder: folder, environment: environment)
    store.monitor = monitor
    return store
  }

  /// Opens the way for this process with the 12 words, as a touch would. A device that has no
  /// security key for them remembers them.
  package func admit(_ secretKey: SecretKey) throws {
    try translatingErrors {
      guard try secretKeys.sealed.contains(secretKey.secret) else { return try remember(secretKey) }
      let keyedHeaders = try keyedHeaders(secretKey: secretKey)
      environment.secretKeysAtHand.add(secretKey.secret)
      // A store that was copied here may share its Secret Key with one that has security keys.
      if try securityKeys().isEmpty, try secretKeys.soundRecord(of: secretKey.secret) != nil {
        for keyed in keyedHeaders { try remember(keyed) }
      }
    }
  }
}

extension Vault {
  /// The headers whose Secret Keys this device keeps for the store; if none, that of this vault.
  func rememberedHeaders() throws -> [KeyedHeader] {
    store.environment.secretKeysAtHand.add(keyed.secret)
    let remembered = try store.rememberedHeaders(among: store.soundHeaders().headers)
    return remembered.isEmpty ? [keyed] : remembered
  }
}
