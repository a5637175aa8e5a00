import CofferSystem

let keySize = 32

/// A 256-bit key for one role. Passing it where another role is wanted does not compile, and its
/// bytes leave this module only wrapped under another key, or by ``Key/handOver(to:)``.
package struct Key<Purpose>: Sendable, Equatable {
  let bytes: SecretBytes

  package static func random() -> Key { Key(bytes: .random(count: keySize)) }

  /// HKDF-SHA-256 of this key. Every call is in this folder.
  func derive<Child>(_ label: String, _ context: [UInt8]..., salt: [UInt8] = []) -> Key<Child> {
    let info = frame([Array(label.utf8)] + context)
    return Key<Child>(bytes: OpenSSL.hkdfSHA256(bytes, salt: salt, info: info, count: keySize))
  }
}

/// What a key is for.
package enum Role {
  /// Comes from a password, and leads to a vault's slots.
  package enum Master {}
  /// The random key of one epoch of a vault.
  package enum Vault {}
  /// The private half of an X25519 pair.
  package enum Agreement {}
  /// Marks the names of blocks.
  package enum Naming {}
  /// The parent of each block's own key.
  package enum Blocks {}
  /// Seals fields and other keys.
  package enum Sealing {}
  /// The random key of one file or one segment of the catalog.
  package enum Content {}
  /// Comes from an archive's password or from the device's key, and opens that one archive.
  package enum Archive {}
  /// Seals the chunks of one stream or the pages of one block.
  package enum Chunks {}
}

/// Joins byte strings, each after its length in eight bytes, so that no two lists give one result.
func frame(_ parts: [[UInt8]]) -> [UInt8] {
  ByteWriter.encode(capacity: 128) { writer in
    for part in parts {
      writer.word(UInt64(part.count))
      writer.raw(part)
    }
  }
}

/// What a MAC or a sealed value is for, and where it belongs. Moved elsewhere, it does not open.
package struct Context {
  let bytes: [UInt8]

  package init(_ label: String, _ parts: [UInt8]...) { bytes = frame([Array(label.utf8)] + parts) }
}

/// A key that makes 128-bit MACs.
package protocol Authenticating {
  /// The first half of HMAC-SHA-256.
  func mac(_ context: Context) -> [UInt8]
}

extension Authenticating {
  /// Compares in constant time.
  package func isValid(_ tag: [UInt8], for context: Context) -> Bool {
    Sodium.equal(mac(context), tag)
  }
}

extension Key: Authenticating where Purpose == Role.Naming {
  package func mac(_ context: Context) -> [UInt8] {
    Array(Sodium.hmacSHA256(context.bytes, key: bytes).prefix(16))
  }
}
