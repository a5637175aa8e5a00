internal import COpenSSL

extension OpenSSL {
  /// An `EVP_PKEY`. It lives for one use, since libcrypto's memory is wiped but not guarded.
  final class KeyPair {
    let key: OpaquePointer

    init(adopting key: OpaquePointer) { self.key = key }

    convenience init(_ curve: SigningKey.Curve, point: [UInt8], scalar: SecretBytes) throws {
      let parts = KeyParts()
      try parts.add("group", text: curve.rawValue)
      try parts.add("pub", bytes: point)
      try scalar.withUnsafeBytes { try parts.add("priv", number: $0) }
      self.init(adopting: try parts.key("EC"))
    }

    convenience init(ed25519Seed seed: SecretBytes) throws {
      let parts = KeyParts()
      try seed.withCopy { try parts.add("priv", bytes: $0) }
      self.init(adopting: try parts.key("ED25519"))
    }

    /// To sign, leave out the factors. That is slower, but no fault in a signature can reveal them.
    convenience init(
      modulus: [UInt8], exponent: [UInt8], privateExponent: SecretBytes,
      factors: SigningKey.Factors? = nil
    ) throws {
      let parts = KeyParts()
      try modulus.withUnsafeBytes { try parts.add("n", number: $0) }
      try exponent.withUnsafeBytes { try parts.add("e", number: $0) }
      try privateExponent.withUnsafeBytes { try parts.add("d", number: $0) }
      if let factors {
        for (index, prime) in [(1, factors.p), (2, factors.q)] {
          try prime.withUnsafeBytes { try parts.add("rsa-factor\(index)", number: $0) }
          try parts.add("rsa-exponent\(index)", privateExponent, moduloOneLessThan: prime)
        }
        try factors.coefficient.withUnsafeBytes { try parts.add("rsa-coefficient1", number: $0) }
      }
      self.init(adopting: try parts.key("RSA"))
    }

    deinit { libcrypto.EVP_PKEY_free(key) }

    /// Signs, and verifies the result.
    func sign(_ message: [UInt8], hash: SigningKey.Hash) throws -> [UInt8] {
      let context = libcrypto.EVP_MD_CTX_new().orOutOfMemory
      defer { libcrypto.EVP_MD_CTX_free(context) }
      var count = max(0, Int(libcrypto.EVP_PKEY_get_size(key)))
      var signature = [UInt8](repeating: 0, count: count)
      try check(
        libcrypto.EVP_DigestSignInit_ex(context, nil, hash.rawValue, library, nil, key, nil))
      try check(libcrypto.EVP_DigestSign(context, &signature, &count, message, message.count))
      try check(libcrypto.EVP_MD_CTX_reset(context))
      try check(
        libcrypto.EVP_DigestVerifyInit_ex(context, nil, hash.rawValue, library, nil, key, nil))
      try check(libcrypto.EVP_DigestVerify(context, signature, count, message, message.count))
      return Array(signature[..<count])
    }
  }

  static func ecdsaSignature(der: [UInt8]) throws -> SigningKey.Signature {
    let pair = der.withUnsafeBufferPointer {
      var start = $0.baseAddress
      return libcrypto.d2i_ECDSA_SIG(nil, &start, $0.count)
    }
    guard let pair else { throw SigningKey.Fault.damaged }
    defer { libcrypto.ECDSA_SIG_free(pair) }
    return .ecdsa(
      r: bytes(of: libcrypto.ECDSA_SIG_get0_r(pair)).withCopy { $0 },
      s: bytes(of: libcrypto.ECDSA_SIG_get0_s(pair)).withCopy { $0 })
  }

  /// A `BIGNUM`, big-endian, with zeros before it to make at least `width` bytes.
  static func bytes(of number: OpaquePointer?, width: Int = 0) -> SecretBytes {
    let count = max(width, Int(libcrypto.BN_num_bits(number) + 7) / 8)
    return SecretBytes(capacity: count) {
      Int(libcrypto.BN_bn2binpad(number, $0.bytePointer, Int32(count)))
    }
  }

  /// For calls that only a bad key makes fail.
  static func check(_ status: Int32) throws {
    guard status != 1 else { return }
    libcrypto.ERR_clear_error()
    throw SigningKey.Fault.damaged
  }

  /// An `OSSL_PARAM_BLD`. It keeps alive all that it points to.
  private final class KeyParts {
    private let builder = libcrypto.OSSL_PARAM_BLD_new().orOutOfMemory
    private var numbers: [OpaquePointer] = []
    private var copies: [SecretBytes] = []

    deinit {
      libcrypto.OSSL_PARAM_BLD_free(builder)
      for number in numbers { libcrypto.BN_clear_free(number) }
    }

    func add(_ name: String, number bytes: UnsafeRawBufferPointer) throws {
      try check(libcrypto.OSSL_PARAM_BLD_push_BN(builder, keep(name), keep(number: bytes)))
    }

    func add(_ name: String, _ exponent: SecretBytes, moduloOneLessThan prime: SecretBytes) throws {
      let context = libcrypto.BN_CTX_secure_new().orOutOfMemory
      defer { libcrypto.BN_CTX_free(context) }
      let (whole, modulus) = (
        exponent.withUnsafeBytes(keep(number:)), prime.withUnsafeBytes(keep(number:))
      )
      let remainder = keep(number: UnsafeRawBufferPointer(start: nil, count: 0))
      libcrypto.BN_set_flags(whole, BN_FLG_CONSTTIME)
      try check(libcrypto.BN_sub_word(modulus, 1))
      try check(libcrypto.BN_nnmod(remainder, whole, modulus, context))
      try check(libcrypto.OSSL_PARAM_BLD_push_BN(builder, keep(name), remainder))
    }

    func add(_ name: String, text: String) throws {
      try check(libcrypto.OSSL_PARAM_BLD_push_utf8_string(builder, keep(name), keep(text), 0))
    }

    func add(_ name: String, bytes: [UInt8]) throws {
      try check(
        libcrypto.OSSL_PARAM_BLD_push_octet_string(builder, keep(name), keep(bytes), bytes.count))
    }

    func key(_ algorithm: String) throws -> OpaquePointer {
      defer { withExtendedLifetime(self) {} }
      let list = libcrypto.OSSL_PARAM_BLD_to_param(builder).orOutOfMemory
      defer { libcrypto.OSSL_PARAM_free(list) }
      let context = libcrypto.EVP_PKEY_CTX_new_from_name(library, algorithm, nil).orOutOfMemory
      defer { libcrypto.EVP_PKEY_CTX_free(context) }
      let bothHalves = OSSL_KEYMGMT_SELECT_PRIVATE_KEY | OSSL_KEYMGMT_SELECT_PUBLIC_KEY
      var key: OpaquePointer?
      try check(libcrypto.EVP_PKEY_fromdata_init(context))
      try check(
        libcrypto.EVP_PKEY_fromdata(
          context, &key, bothHalves | OSSL_KEYMGMT_SELECT_DOMAIN_PARAMETERS, list))
      return key.orOutOfMemory
    }

    private func keep(number bytes: UnsafeRawBufferPointer) -> OpaquePointer {
      // libcrypto wipes its copies of a number only if the number is marked as secure.
      let number = libcrypto.BN_secure_new().orOutOfMemory
      numbers.append(number)
      return libcrypto.BN_bin2bn(bytes.bytePointer, Int32(bytes.count), number).orOutOfMemory
    }

    private func keep(_ text: String) -> UnsafePointer<CChar> {
      keep(Array(text.utf8) + [0]).assumingMemoryBound(to: CChar.self)
    }

    private func keep(_ bytes: [UInt8]) -> UnsafeRawPointer {
      let copy = SecretBytes(copying: bytes)
      copies.append(copy)
      return copy.withPointer { UnsafeRawPointer($0) }
    }
  }
}
