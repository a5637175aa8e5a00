internal import COpenSSL

extension SigningKey {
  /// The key as PKCS #8's first version, in DER. An RSA key needs its ``factors``.
  package func pkcs8() throws -> SecretBytes {
    switch publicKey {
    case .ed25519:
      return try OpenSSL.KeyPair(ed25519Seed: secret).pkcs8
    case .ecdsa(let curve, let point):
      return try OpenSSL.KeyPair(curve, point: point, scalar: secret).pkcs8
    case .rsa(let modulus, let exponent):
      guard let factors else { throw Fault.unsupported }
      return try OpenSSL.KeyPair(
        modulus: modulus, exponent: exponent, privateExponent: secret, factors: factors
      ).pkcs8
    }
  }

  /// What PKCS #8's EncryptedPrivateKeyInfo holds. A wrong passphrase can also give noise.
  package static func decrypt(pkcs8 der: [UInt8], passphrase: SecretBytes) throws -> SecretBytes {
    libcrypto.ERR_clear_error()
    defer { libcrypto.ERR_clear_error() }
    let info = der.withUnsafeBufferPointer {
      var start = $0.baseAddress
      return libcrypto.d2i_X509_SIG(nil, &start, $0.count)
    }
    guard let info else { throw Fault.damaged }
    defer { libcrypto.X509_SIG_free(info) }
    var scheme: UnsafePointer<X509_ALGOR>?
    var sealed: UnsafePointer<ASN1_OCTET_STRING>?
    libcrypto.X509_SIG_get0(info, &scheme, &sealed)
    guard let sealed = sealed?.pointee else { throw Fault.damaged }
    var plain: UnsafeMutablePointer<UInt8>?
    var count: Int32 = 0
    let result = passphrase.withCString {
      libcrypto.PKCS12_pbe_crypt_ex(
        scheme, $0, Int32(passphrase.count), sealed.data, sealed.length, &plain, &count, 0,
        OpenSSL.library, nil)
    }
    guard result != nil else { throw Fault.ofDecrypting }
    defer { libcrypto.CRYPTO_clear_free(plain, Int(count), nil, 0) }
    return SecretBytes(copying: UnsafeRawBufferPointer(start: plain, count: Int(count)))
  }
}

extension SigningKey.Fault {
  /// Why libcrypto has just failed to decrypt a key. It has retired DES, RC2, RC4 and Blowfish.
  static var ofDecrypting: Self {
    let error = libcrypto.ERR_peek_error()
    return coffer_openssl_lacks_algorithm(error) ? .unsupportedCipher : .wrongPassphrase
  }
}

extension OpenSSL.KeyPair {
  /// In DER.
  var pkcs8: SecretBytes {
    let info = libcrypto.EVP_PKEY2PKCS8(key).orOutOfMemory
    defer { libcrypto.PKCS8_PRIV_KEY_INFO_free(info) }
    return Self.der { libcrypto.i2d_PKCS8_PRIV_KEY_INFO(info, $0) }
  }

  /// SubjectPublicKeyInfo, in DER.
  var publicKeyInfo: [UInt8] {
    Self.der { libcrypto.i2d_PUBKEY(key, $0) }.withCopy { $0.map(\.self) }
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
