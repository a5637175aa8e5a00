internal import CSodium

/// A private key that signs: Ed25519, ECDSA or RSA. Numbers are unsigned and big-endian.
package struct SigningKey: Sendable {
  package enum Curve: String, CaseIterable, Sendable {
    case p256 = "prime256v1"
    case p384 = "secp384r1"
    case p521 = "secp521r1"
  }

  package enum Hash: String, Sendable {
    case sha1 = "SHA1"
    case sha256 = "SHA256"
    case sha384 = "SHA384"
    case sha512 = "SHA512"
  }

  package enum Public: Equatable, Sendable {
    case ed25519([UInt8])
    /// The point is uncompressed, as SEC 1 writes it.
    case ecdsa(Curve, point: [UInt8])
    case rsa(modulus: [UInt8], exponent: [UInt8])
  }

  package enum Signature: Equatable, Sendable {
    case bytes([UInt8])
    case ecdsa(r: [UInt8], s: [UInt8])
  }

  /// The two primes of an RSA key. Files hold them, and signing does without.
  package struct Factors: Sendable {
    package let p, q: SecretBytes
    /// The inverse of `q`, modulo `p`.
    package let coefficient: SecretBytes

    package init(p: SecretBytes, q: SecretBytes, coefficient: SecretBytes) {
      (self.p, self.q, self.coefficient) = (p, q, coefficient)
    }
  }

  package enum Fault: Error {
    case damaged, unsupported, unsupportedCipher, needsPassphrase, wrongPassphrase
  }

  package let publicKey: Public
  /// Ed25519's seed, ECDSA's scalar or RSA's private exponent.
  package let secret: SecretBytes
  /// Nil unless it is an RSA key of two primes.
  package let factors: Factors?

  package init(_ publicKey: Public, secret: SecretBytes, factors: Factors? = nil) {
    (self.publicKey, self.secret, self.factors) = (publicKey, secret, factors)
  }

  /// Signs, and throws rather than return a signature that the public key would not verify.
  ///
  /// - Parameter hash: For ECDSA, and for RSA with PKCS #1 v1.5. Ed25519 has its own.
  package func sign(_ message: [UInt8], hash: Hash) throws -> Signature {
    let encoded = try encodedSignature(of: message, hash: hash)
    guard case .ecdsa = publicKey else { return .bytes(encoded) }
    return try OpenSSL.ecdsaSignature(der: encoded)
  }

  /// The same, with ECDSA's two numbers in DER.
  package func encodedSignature(of message: [UInt8], hash: Hash) throws -> [UInt8] {
    switch publicKey {
    case .ed25519(let point):
      try signEd25519(message, point: point)
    case .ecdsa(let curve, let point):
      try OpenSSL.KeyPair(curve, point: point, scalar: secret).sign(message, hash: hash)
    case .rsa(let modulus, let exponent):
      try OpenSSL.KeyPair(modulus: modulus, exponent: exponent, privateExponent: secret)
        .sign(message, hash: hash)
    }
  }

  /// The public half comes from the seed, never from a file: two signatures of one message under
  /// different public halves give the private key away.
  private func signEd25519(_ message: [UInt8], point: [UInt8]) throws -> [UInt8] {
    guard secret.count == 32 else { throw Fault.damaged }
    var derived = [UInt8](repeating: 0, count: 32)
    let pair = try SecretBytes.derived(count: 64) { pair in
      secret.withPointer { crypto_sign_ed25519_seed_keypair(&derived, pair, $0) == 0 }
    }
    guard derived == point else { throw Fault.damaged }
    var signature = [UInt8](repeating: 0, count: 64)
    _ = pair.withPointer {
      crypto_sign_ed25519_detached(&signature, nil, message, UInt64(message.count), $0)
    }
    return signature
  }
}
