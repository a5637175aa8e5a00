import CofferSystem

// Every derivation of one key from another. `docs/format.md` has the same under "Keys".

/// The 128 random bits that join the password in every derivation of a master key.
package struct StoreSecret: Sendable, Equatable, Authenticating {
  package static let size = 16

  package let bytes: SecretBytes

  package init?(_ bytes: SecretBytes) {
    guard bytes.count == Self.size else { return nil }
    self.bytes = bytes
  }

  package init() { bytes = .random(count: Self.size) }

  package func mac(_ context: Context) -> [UInt8] {
    Array(Sodium.hmacSHA256(context.bytes, key: bytes).prefix(16))
  }
}

extension Key where Purpose == Role.Master {
  /// The slow step. libsodium's Argon2id takes 16 bytes of salt, so the whole salt goes into the
  /// input as well.
  package init(password: SecretBytes, secret: StoreSecret, salt: [UInt8], cost: PasswordCost) throws
  {
    let input = SecretBytes.frame(
      SecretBytes(copying: "vault-master-v1".utf8), SecretBytes(copying: salt), secret.bytes,
      password.normalized)
    self.init(bytes: try cost.derive(from: input, salt: Array(salt.prefix(16))))
  }

  /// Names the slots, and so commits to this key.
  package var slotNaming: Key<Role.Naming> { derive("vault-auth-v1") }
  package var slotBlocks: Key<Role.Blocks> { derive("vault-slot-v1") }
  /// Wraps the keys in a slot.
  package var kek: Key<Role.Sealing> { derive("vault-kek-v1") }
}

extension Key where Purpose == Role.Vault {
  package var blocks: Key<Role.Blocks> { derive("vault-blocks-v1") }
  /// Wraps the keys of the catalog's segments.
  package var catalog: Key<Role.Sealing> { derive("vault-catalog-v1") }

  /// Seals one item's secret fields and wraps its file keys.
  package func item(_ id: Identifier, type: String) -> Key<Role.Sealing> {
    derive("type-\(type)-item-\(id)-v1")
  }
}

extension Key where Purpose == Role.Blocks {
  package func pages(of name: [UInt8], cipher: Cipher) -> ChunkKey {
    ChunkKey(key: derive("block-pages-v1", [cipher.rawValue], salt: name), cipher: cipher)
  }
}

extension Key where Purpose == Role.Content {
  package func chunks(of stream: Identifier, cipher: Cipher) -> ChunkKey {
    ChunkKey(
      key: derive("stream-chunks-v1", [cipher.rawValue], salt: stream.encoded), cipher: cipher)
  }
}
