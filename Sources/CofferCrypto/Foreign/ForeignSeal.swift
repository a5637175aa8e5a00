internal import CSodium
import CofferSystem

/// The authenticated ciphers of other programs' files, each with a key of 32 bytes. No vault
/// depends on them. What does not open throws ``Unauthentic``, and a wrong length ``Malformed``.
package enum ForeignSeal: Sendable {
  case aesGCM, chachaPoly

  package static let nonceSize = 12
  /// What a nonce and a tag add to a message.
  package static let overhead = nonceSize + tagSize

  /// - Parameter box: The nonce, the ciphertext and the tag, in that order.
  package func open(_ box: ArraySlice<UInt8>, key: SecretBytes, associated: [UInt8] = []) throws
    -> [UInt8]
  {
    guard (Self.overhead...Int(Int32.max)).contains(box.count) else { throw Malformed() }
    let (cipher, nonce) = (try cipher(key), Array(box.prefix(Self.nonceSize)))
    var message = [UInt8](repeating: 0, count: box.count - Self.overhead)
    try box.dropFirst(Self.nonceSize).withUnsafeBytes { sealed in
      try message.withUnsafeMutableBytes {
        try cipher.open(sealed, nonce: nonce, associated: associated, into: $0)
      }
    }
    return message
  }

  /// Opens a key that is sealed under another.
  package func unwrap(_ box: ArraySlice<UInt8>, key: SecretBytes) throws -> SecretBytes {
    var bytes = try open(box, key: key)
    defer { bytes.wipe() }
    return SecretBytes(copying: bytes)
  }

  /// Whether sealing `message` gives `tag`. It compares in constant time.
  package func isValid(_ tag: [UInt8], for message: [UInt8], key: SecretBytes, nonce: [UInt8])
    throws -> Bool
  {
    guard nonce.count == Self.nonceSize else { throw Malformed() }
    let cipher = try cipher(key)
    var sealed = [UInt8](repeating: 0, count: message.count + tagSize)
    message.withUnsafeBytes { message in
      sealed.withUnsafeMutableBytes { cipher.seal(message, nonce: nonce, associated: [], into: $0) }
    }
    return Sodium.equal(sealed.suffix(tagSize), tag)
  }

  /// Opens a libsodium secret stream that is one message.
  package static func open(stream sealed: [UInt8], header: [UInt8], key: SecretBytes) throws
    -> [UInt8]
  {
    let count = sealed.count - crypto_secretstream_xchacha20poly1305_abytes()
    guard key.count == keySize, count >= 0,
      header.count == crypto_secretstream_xchacha20poly1305_headerbytes()
    else { throw Malformed() }
    var state = crypto_secretstream_xchacha20poly1305_state()
    defer { sodium_memzero(&state, crypto_secretstream_xchacha20poly1305_statebytes()) }
    var message = [UInt8](repeating: 0, count: count)
    guard
      key.withPointer({ crypto_secretstream_xchacha20poly1305_init_pull(&state, header, $0) }) == 0,
      crypto_secretstream_xchacha20poly1305_pull(
        &state, &message, nil, nil, sealed, UInt64(sealed.count), nil, 0) == 0
    else { throw Unauthentic() }
    return message
  }

  private func cipher(_ key: SecretBytes) throws -> any AEAD {
    guard key.count == keySize else { throw Malformed() }
    return (self == .aesGCM ? Cipher.aes256GCM : .chaCha20Poly1305).keyed(with: key)
  }
}

extension ForeignKey {
  package static func scrypt(_ password: SecretBytes, salt: [UInt8], n: Int, r: Int, p: Int) throws
    -> SecretBytes
  {
    try require(
      n.nonzeroBitCount == 1
        && PasswordCost.scrypt(logN: n.trailingZeroBitCount, r: r, p: p).isWithinCeiling,
      "scrypt may have a power of two up to 2^21 for N, and up to 8 for r and p")
    return try Sodium.scrypt(password, salt: salt, n: n, r: r, p: p, count: keySize)
  }

  /// HKDF with SHA-256. An empty salt is the same as one of zeros.
  package static func hkdf(_ key: SecretBytes, salt: [UInt8] = [], info: String) -> SecretBytes {
    OpenSSL.hkdfSHA256(key, salt: salt, info: Array(info.utf8), count: keySize)
  }
}
