/// An AEAD with a 96-bit nonce, keyed once for any number of messages. For one thread.
protocol AEAD: AnyObject {
  /// Writes the ciphertext and then the tag to `sealed`.
  func seal(
    _ message: UnsafeRawBufferPointer, nonce: [UInt8], associated: [UInt8],
    into sealed: UnsafeMutableRawBufferPointer)

  /// Writes the plaintext to `message`, or zeros if it throws.
  func open(
    _ sealed: UnsafeRawBufferPointer, nonce: [UInt8], associated: [UInt8],
    into message: UnsafeMutableRawBufferPointer) throws

  /// Decrypts what was sealed, without its tag, and so without any check.
  func decryptUnchecked(
    _ ciphertext: UnsafeRawBufferPointer, nonce: [UInt8], into output: UnsafeMutableRawBufferPointer
  )
}

extension Cipher {
  func keyed(with key: SecretBytes) -> any AEAD {
    self == .aes256GCM && GcryptAESGCM.isSuitable
      ? GcryptAESGCM(key: key) : OpenSSLAEAD(self, key: key)
  }

  /// The counter block with which a message's key stream starts. GCM's counter follows the nonce and
  /// starts at 2. RFC 8439's precedes it and starts at 1.
  func firstCounter(for nonce: [UInt8]) -> [UInt8] {
    precondition(nonce.count == 12)
    return self == .aes256GCM ? nonce + [0, 0, 0, 2] : [1, 0, 0, 0] + nonce
  }
}
