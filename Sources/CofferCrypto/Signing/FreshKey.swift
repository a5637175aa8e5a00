internal import COpenSSL

/// A new key pair that signs, in the encodings that other programs read.
package struct FreshKey: Sendable {
  package enum Kind: String, Sendable {
    case p256 = "EC"
    case ed25519 = "ED25519"
    /// libcrypto's usual: 2,048 bits.
    case rsa = "RSA"
  }

  /// PKCS #8, in DER.
  package let privateKey: SecretBytes
  /// SubjectPublicKeyInfo, in DER.
  package let publicKey: [UInt8]

  package init(_ kind: Kind) throws {
    let context = libcrypto.EVP_PKEY_CTX_new_from_name(OpenSSL.library, kind.rawValue, nil)
      .orOutOfMemory
    defer { libcrypto.EVP_PKEY_CTX_free(context) }
    try OpenSSL.check(libcrypto.EVP_PKEY_keygen_init(context))
    if kind == .p256 {
      try OpenSSL.check(
        libcrypto.EVP_PKEY_CTX_set_group_name(context, SigningKey.Curve.p256.rawValue))
    }
    var key: OpaquePointer?
    try OpenSSL.check(libcrypto.EVP_PKEY_generate(context, &key))
    defer { libcrypto.EVP_PKEY_free(key) }
    let info = libcrypto.EVP_PKEY2PKCS8(key).orOutOfMemory
    defer { libcrypto.PKCS8_PRIV_KEY_INFO_free(info) }
    privateKey = Self.der { libcrypto.i2d_PKCS8_PRIV_KEY_INFO(info, $0) }
    publicKey = Self.der { libcrypto.i2d_PUBKEY(key, $0) }.withCopy { $0.map(\.self) }
  }

  /// libcrypto's encoders give the length when they are given nowhere to write.
  private static func der(_ encode: (UnsafeMutablePointer<UnsafeMutablePointer<UInt8>?>?) -> Int32)
    -> SecretBytes
  {
    let count = encode(nil)
    return SecretBytes(capacity: (count > 0 ? Int(count) : nil).orOutOfMemory) { buffer in
      var start = buffer.baseAddress?.assumingMemoryBound(to: UInt8.self)
      return (encode(&start) == count ? buffer.count : nil).orOutOfMemory
    }
  }
}
