// A Secret Key behind a security key. `docs/format.md` has the same under "Device state".

/// The X25519 pair that a security key's `hmac-secret` stands for.
package struct SecurityKeyPair: Sendable {
  private let secret: Key<Role.Agreement>
  package let recipient: SecurityKeyRecipient

  /// - Parameter output: The 256 bits that a touch releases.
  package init(output: SecretBytes) throws {
    secret = Key<Role.Master>(bytes: output).derive("security-key-x25519-v1")
    recipient = try SecurityKeyRecipient(of: secret)
  }

  /// Opens what ``SecurityKeyRecipient/seal(_:)`` made.
  package func open(_ sealed: [UInt8]) throws -> StoreSecret {
    let ephemeral = Array(sealed.prefix(keySize))
    let kek = recipient.kek(
      shared: try Sodium.x25519(secret.bytes, ephemeral), ephemeral: ephemeral)
    return try kek.unwrapStoreSecret(Array(sealed.dropFirst(keySize)), in: Context("secret-key-v1"))
  }
}

/// The public half: enough to put a new Secret Key behind a security key that is not plugged in.
package struct SecurityKeyRecipient: Sendable, Equatable {
  package let publicKey: [UInt8]

  package init(publicKey: [UInt8]) { self.publicKey = publicKey }

  fileprivate init(of secret: Key<Role.Agreement>) throws {
    publicKey = try Sodium.x25519(secret.bytes).withUnsafeBytes { [UInt8]($0) }
  }

  /// A new ephemeral public key, and after it the wrapped Secret Key.
  package func seal(_ storeSecret: StoreSecret) throws -> [UInt8] {
    let secret = Key<Role.Agreement>.random()
    let ephemeral = try SecurityKeyRecipient(of: secret).publicKey
    let kek = kek(shared: try Sodium.x25519(secret.bytes, publicKey), ephemeral: ephemeral)
    return ephemeral + kek.wrap(storeSecret, in: Context("secret-key-v1"))
  }

  fileprivate func kek(shared: SecretBytes, ephemeral: [UInt8]) -> Key<Role.Sealing> {
    Key<Role.Master>(bytes: shared).derive("security-key-kek-v1", ephemeral, publicKey)
  }
}
