internal import COpenSSL

extension SigningKey {
  /// Reads the first private key in PEM text: PKCS #1, SEC 1 or PKCS #8, encrypted or not.
  package init(pem text: ArraySlice<UInt8>, passphrase: SecretBytes?) throws {
    let pair = try OpenSSL.KeyPair(pem: text, passphrase: passphrase)
    if pair.isOfType("ED25519") {
      self.init(.ed25519(try pair.bytes("pub").withCopy { $0 }), secret: try pair.bytes("priv"))
    } else if pair.isOfType("RSA") {
      let (modulus, exponent) = (try pair.publicNumber("n"), try pair.publicNumber("e"))
      self.init(
        .rsa(modulus: modulus, exponent: exponent), secret: try pair.number("d"),
        factors: pair.factors)
    } else if pair.isOfType("EC"), let curve = pair.curve {
      let width = Int(libcrypto.EVP_PKEY_get_bits(pair.key) + 7) / 8
      let x = try pair.publicNumber("qx", width: width)
      let y = try pair.publicNumber("qy", width: width)
      self.init(.ecdsa(curve, point: [4] + x + y), secret: try pair.number("priv"))
    } else {
      throw Fault.unsupported
    }
  }
}

/// Answers libcrypto's request for a passphrase, which it would otherwise make at the terminal.
private final class Prompt {
  let passphrase: SecretBytes?
  private(set) var wasAsked = false

  init(_ passphrase: SecretBytes?) { self.passphrase = passphrase }

  func answer(into buffer: UnsafeMutableRawBufferPointer) -> Int32 {
    wasAsked = true
    guard let passphrase, passphrase.count <= buffer.count else { return -1 }
    passphrase.withUnsafeBytes { buffer.copyMemory(from: $0) }
    return Int32(passphrase.count)
  }
}

extension OpenSSL.KeyPair {
  fileprivate convenience init(pem text: ArraySlice<UInt8>, passphrase: SecretBytes?) throws {
    guard let count = Int32(exactly: text.count), count > 0 else { throw SigningKey.Fault.damaged }
    let library = OpenSSL.library
    let prompt = Prompt(passphrase)
    libcrypto.ERR_clear_error()
    let key = text.withUnsafeBytes { bytes in
      let source = libcrypto.BIO_new_mem_buf(bytes.baseAddress, count).orOutOfMemory
      defer { _ = libcrypto.BIO_free(source) }
      return libcrypto.PEM_read_bio_PrivateKey_ex(
        source, nil,
        { buffer, size, _, context in
          guard let context else { return -1 }
          return Unmanaged<Prompt>.fromOpaque(context).takeUnretainedValue()
            .answer(into: UnsafeMutableRawBufferPointer(start: buffer, count: Int(size)))
        }, Unmanaged.passUnretained(prompt).toOpaque(), library, nil)
    }
    defer { libcrypto.ERR_clear_error() }
    let fault: SigningKey.Fault =
      !prompt.wasAsked ? .damaged : passphrase == nil ? .needsPassphrase : .ofDecrypting
    guard let key else { throw fault }
    self.init(adopting: key)
  }

  fileprivate func isOfType(_ algorithm: String) -> Bool {
    libcrypto.EVP_PKEY_is_a(key, algorithm) == 1
  }

  fileprivate var curve: SigningKey.Curve? {
    var name = [UInt8](repeating: 0, count: 64)
    var count = 0
    guard libcrypto.EVP_PKEY_get_group_name(key, &name, 64, &count) == 1 else { return nil }
    return SigningKey.Curve(rawValue: String(decoding: name.prefix(count), as: UTF8.self))
  }

  fileprivate var factors: SigningKey.Factors? {
    guard (try? number("rsa-factor3")) == nil else { return nil }
    return try? SigningKey.Factors(
      p: number("rsa-factor1"), q: number("rsa-factor2"), coefficient: number("rsa-coefficient1"))
  }

  fileprivate func bytes(_ name: String) throws -> SecretBytes {
    try SecretBytes(capacity: 32) {
      var count = 0
      try OpenSSL.check(
        libcrypto.EVP_PKEY_get_octet_string_param(key, name, $0.bytePointer, 32, &count))
      return count
    }
  }

  fileprivate func number(_ name: String, width: Int = 0) throws -> SecretBytes {
    var number: OpaquePointer?
    defer { libcrypto.BN_clear_free(number) }
    try OpenSSL.check(libcrypto.EVP_PKEY_get_bn_param(key, name, &number))
    return OpenSSL.bytes(of: number, width: width)
  }

  fileprivate func publicNumber(_ name: String, width: Int = 0) throws -> [UInt8] {
    try number(name, width: width).withCopy { $0 }
  }
}
