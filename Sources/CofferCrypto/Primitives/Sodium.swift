internal import CSodium

/// The primitives that come from libsodium. Lengths are the callers' to get right.
enum Sodium {
  static let nonceSize = 24

  static var hasHardwareAES: Bool {
    startSodium()
    return crypto_aead_aes256gcm_is_available() == 1
  }

  static func fillRandom(_ buffer: UnsafeMutableRawBufferPointer) {
    startSodium()
    if let start = buffer.baseAddress { randombytes_buf(start, buffer.count) }
  }

  static func random(below bound: UInt32) -> UInt32 {
    startSodium()
    return randombytes_uniform(bound)
  }

  /// Fills `buffer` with the ChaCha20 stream of a 32-byte seed.
  static func expand(_ seed: SecretBytes, into buffer: inout [UInt8]) {
    seed.withPointer { randombytes_buf_deterministic(&buffer, buffer.count, $0) }
  }

  static func equal(_ a: [UInt8], _ b: [UInt8]) -> Bool {
    a.count == b.count && sodium_memcmp(a, b, a.count) == 0
  }

  static func sha256(_ message: [UInt8]) -> [UInt8] {
    var digest = [UInt8](repeating: 0, count: 32)
    crypto_hash_sha256(&digest, message, UInt64(message.count))
    return digest
  }

  static func hmacSHA256(_ message: [UInt8], key: SecretBytes) -> [UInt8] {
    var state = crypto_auth_hmacsha256_state()
    var tag = [UInt8](repeating: 0, count: 32)
    _ = key.withPointer { crypto_auth_hmacsha256_init(&state, $0, key.count) }
    crypto_auth_hmacsha256_update(&state, message, UInt64(message.count))
    crypto_auth_hmacsha256_final(&state, &tag)
    return tag
  }

  /// XChaCha20-Poly1305. Returns the ciphertext and then the tag.
  static func seal(
    _ message: UnsafeRawBufferPointer, key: SecretBytes, nonce: [UInt8], associated: [UInt8]
  ) -> [UInt8] {
    var sealed = [UInt8](repeating: 0, count: message.count + tagSize)
    _ = key.withPointer {
      crypto_aead_xchacha20poly1305_ietf_encrypt(
        &sealed, nil, message.bytePointer, UInt64(message.count), associated,
        UInt64(associated.count), nil, nonce, $0)
    }
    return sealed
  }

  static func open(
    _ sealed: [UInt8], key: SecretBytes, nonce: [UInt8], associated: [UInt8],
    into message: UnsafeMutableRawBufferPointer
  ) throws {
    precondition(sealed.count == message.count + tagSize)
    let status = key.withPointer {
      crypto_aead_xchacha20poly1305_ietf_decrypt(
        message.bytePointer, nil, nil, sealed, UInt64(sealed.count), associated,
        UInt64(associated.count), nonce, $0)
    }
    guard status == 0 else { throw Unauthentic() }
  }

  /// Argon2id, version 0x13, with one lane and a salt of 16 bytes.
  static func argon2id(
    _ password: SecretBytes, salt: [UInt8], kibibytes: Int, passes: Int, count: Int
  ) throws -> SecretBytes {
    precondition(salt.count == 16)
    return try SecretBytes.derived(count: count) { key in
      password.withPointer { text in
        text.withMemoryRebound(to: CChar.self, capacity: password.count) {
          crypto_pwhash(
            key, UInt64(count), $0, UInt64(password.count), salt, UInt64(passes), kibibytes << 10,
            crypto_pwhash_ALG_ARGON2ID13) == 0
        }
      }
    }
  }

  static func scrypt(_ password: SecretBytes, salt: [UInt8], n: Int, r: Int, p: Int, count: Int)
    throws -> SecretBytes
  {
    try SecretBytes.derived(count: count) { key in
      password.withPointer {
        crypto_pwhash_scryptsalsa208sha256_ll(
          $0, password.count, salt, salt.count, UInt64(n), UInt32(r), UInt32(p), key, count) == 0
      }
    }
  }
}

/// The size of every authentication tag.
package let tagSize = 16

package func sha256(_ message: [UInt8]) -> [UInt8] { Sodium.sha256(message) }

extension Sodium {
  /// X25519 of a private key and a public one, by default the base point.
  static func x25519(
    _ scalar: SecretBytes, _ point: [UInt8] = [9] + [UInt8](repeating: 0, count: 31)
  ) throws -> SecretBytes {
    guard point.count == 32,
      let shared = try? SecretBytes.derived(
        count: 32, by: { out in scalar.withPointer { crypto_scalarmult(out, $0, point) == 0 } })
    else { throw Unauthentic() }
    return shared
  }
}
