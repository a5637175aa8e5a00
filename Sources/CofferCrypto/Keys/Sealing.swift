// Fields and wrapped keys: XChaCha20-Poly1305 under a random nonce, which goes first.

extension Key where Purpose == Role.Sealing {
  package func seal(_ message: [UInt8], in context: Context) -> [UInt8] {
    message.withUnsafeBytes { seal($0, in: context) }
  }

  package func open(_ sealed: [UInt8], in context: Context) throws -> [UInt8] {
    var message = [UInt8](repeating: 0, count: max(0, sealed.count - Sodium.nonceSize - tagSize))
    try message.withUnsafeMutableBytes { try open(sealed, in: context, into: $0) }
    return message
  }

  package func wrap<Other>(_ key: Key<Other>, in context: Context) -> [UInt8] {
    key.bytes.withUnsafeBytes { seal($0, in: context) }
  }

  /// Opens a wrapped key straight into guarded memory.
  package func unwrap<Other>(_ wrapped: [UInt8], in context: Context) throws -> Key<Other> {
    Key<Other>(bytes: try unwrap(wrapped, size: keySize, in: context))
  }

  package func wrap(_ secret: StoreSecret, in context: Context) -> [UInt8] {
    secret.bytes.withUnsafeBytes { seal($0, in: context) }
  }

  package func unwrapStoreSecret(_ wrapped: [UInt8], in context: Context) throws -> StoreSecret {
    guard let secret = StoreSecret(try unwrap(wrapped, size: StoreSecret.size, in: context)) else {
      throw Unauthentic()
    }
    return secret
  }

  private func unwrap(_ wrapped: [UInt8], size: Int, in context: Context) throws -> SecretBytes {
    try SecretBytes(capacity: size) {
      try open(wrapped, in: context, into: $0)
      return size
    }
  }

  private func seal(_ message: UnsafeRawBufferPointer, in context: Context) -> [UInt8] {
    let nonce = Random.bytes(Sodium.nonceSize)
    return nonce + Sodium.seal(message, key: bytes, nonce: nonce, associated: context.bytes)
  }

  private func open(
    _ sealed: [UInt8], in context: Context, into message: UnsafeMutableRawBufferPointer
  ) throws {
    guard sealed.count == Sodium.nonceSize + message.count + tagSize else { throw Unauthentic() }
    try Sodium.open(
      Array(sealed[Sodium.nonceSize...]), key: bytes, nonce: Array(sealed[..<Sodium.nonceSize]),
      associated: context.bytes, into: message)
  }
}
