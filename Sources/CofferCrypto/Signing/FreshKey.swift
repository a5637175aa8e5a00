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
    let pair = OpenSSL.KeyPair(adopting: key.orOutOfMemory)
    (privateKey, publicKey) = (pair.pkcs8, pair.publicKeyInfo)
  }
}
