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

extension StoreSecret {
  /// Wraps the Secret Keys that the store of a header with this salt had before this one.
  package func formerKeysKEK(salt: [UInt8]) -> Key<Role.Sealing> {
    Key<Role.Master>(bytes: bytes).derive("former-keys-v1", salt: salt)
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

  /// For a PIN or a fingerprint: from the 256 random bits that the device releases.
  package init(released secret: SecretBytes, salt: [UInt8]) {
    self = Key(bytes: secret).derive("vault-device-v1", salt: salt)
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

  /// Marks what only a holder of this very key can have made.
  package var marks: Key<Role.Naming> { derive("vault-marks-v1") }

  /// Wraps the keys of what is typed and not yet saved. None of that is stored.
  package var drafts: Key<Role.Sealing> { derive("vault-drafts-v1") }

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

/// The X25519 pair of a recovery phrase.
package struct RecoveryKey: Sendable {
  private let secret: Key<Role.Agreement>
  package let recipient: RecoveryRecipient

  /// - Parameter entropy: The 256 bits that the phrase stands for.
  package init(entropy: SecretBytes) throws {
    secret = Key<Role.Master>(bytes: entropy).derive("recovery-x25519-v1")
    recipient = RecoveryRecipient(publicKey: try secret.publicKey())
  }

  /// The key that ``RecoveryRecipient/newKEK()`` made along with `ephemeral`.
  package func kek(ephemeral: [UInt8]) throws -> Key<Role.Sealing> {
    recipient.kek(shared: try Sodium.x25519(secret.bytes, ephemeral), ephemeral: ephemeral)
  }
}

/// The public half of a recovery phrase's pair: enough to write its slot, and not to open it.
package struct RecoveryRecipient: Sendable {
  package let publicKey: [UInt8]

  package init(publicKey: [UInt8]) { self.publicKey = publicKey }

  /// Names the slot and seals its pages. The public half is kept only in the catalog, so to anyone
  /// else the slot is filler. The KEK of this key is not used.
  package func master(salt: [UInt8]) -> Key<Role.Master> {
    Key<Role.Master>(bytes: SecretBytes(copying: publicKey)).derive("recovery-slot-v1", salt: salt)
  }

  /// A new key, and the public value from which the private half derives it again.
  package func newKEK() throws -> (kek: Key<Role.Sealing>, ephemeral: [UInt8]) {
    let secret = Key<Role.Agreement>.random()
    let ephemeral = try secret.publicKey()
    return (
      kek(shared: try Sodium.x25519(secret.bytes, publicKey), ephemeral: ephemeral), ephemeral
    )
  }

  fileprivate func kek(shared: SecretBytes, ephemeral: [UInt8]) -> Key<Role.Sealing> {
    Key<Role.Master>(bytes: shared).derive("recovery-kek-v1", ephemeral, publicKey)
  }
}

extension Key where Purpose == Role.Agreement {
  fileprivate func publicKey() throws -> [UInt8] {
    try Sodium.x25519(bytes).withUnsafeBytes { [UInt8]($0) }
  }
}

extension Key {
  /// This key joined with the device's, for the local ledger.
  package func bound(to device: SecretBytes) -> Key {
    Key(bytes: .frame(bytes, device)).derive("device-bound-v1")
  }
}

extension Key where Purpose == Role.Sealing {
  /// Wraps a locked folder's key. The slow step; `salt` has 16 bytes.
  package init(folderPassword: SecretBytes, salt: [UInt8], cost: PasswordCost) throws {
    let input = SecretBytes.frame(
      SecretBytes(copying: "folder-kek-v1".utf8), folderPassword.normalized)
    self.init(bytes: try cost.derive(from: input, salt: salt))
  }
}

extension Key where Purpose == Role.Archive {
  /// The slow step. `salt` has 32 bytes, and is new for each archive.
  package init(archivePassword: SecretBytes, salt: [UInt8], cost: PasswordCost) throws {
    let input = SecretBytes.frame(
      SecretBytes(copying: "archive-master-v1".utf8), SecretBytes(copying: salt),
      archivePassword.normalized)
    self.init(bytes: try cost.derive(from: input, salt: Array(salt.prefix(16))))
  }

  package init(device: SecretBytes, salt: [UInt8]) {
    self = Key(bytes: device).derive("archive-device-v1", salt: salt)
  }

  /// Marks the preamble, and so commits to this key.
  package var check: Key<Role.Naming> { derive("archive-auth-v1") }
  /// Wraps the keys that a portable archive carries.
  package var kek: Key<Role.Sealing> { derive("archive-kek-v1") }
  package var chunks: ChunkKey { ChunkKey(key: derive("archive-chunks-v1"), cipher: .aes256GCM) }
}
