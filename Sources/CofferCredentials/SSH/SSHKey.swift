import CofferCrypto
import CofferSystem

/// A private SSH key: Ed25519, ECDSA on P-256, P-384 or P-521, or RSA.
package struct SSHKey: Sendable {
  /// The hash of an RSA signature (RFC 8332).
  package enum RSAHash: String, Sendable {
    /// For old servers, and for `ssh-add -T`.
    case sha1 = "ssh-rsa"
    case sha256 = "rsa-sha2-256"
    case sha512 = "rsa-sha2-512"
  }

  /// The most bytes in a key's file. The largest RSA key takes a fifth of that.
  package static let sizeLimit = 64 << 10

  package let publicKey: SSHPublicKey
  /// Empty for a key from PEM, which has none.
  package var comment: String
  let key: SigningKey

  init(_ key: SigningKey, comment: String) throws {
    publicKey = try SSHPublicKey(key.publicKey)
    self.comment = comment
    self.key = key
  }

  /// Reads a private key's file, in OpenSSH's format or in PEM. Throws an ``SSHKeyError``.
  ///
  /// Whether the two halves belong together shows only in signing: see ``check()``.
  package init(parsing file: [UInt8], passphrase: SecretBytes? = nil) throws {
    self = try SSHKeyError.translating {
      let text = try SSHKeyText(file)
      if let file = try OpenSSHFile(text) { return try file.open(passphrase: passphrase) }
      let key =
        try text.privateKeyInfo(passphrase: passphrase)?.signingKey()
        ?? SigningKey(pem: text.block[...], passphrase: passphrase)
      return try SSHKey(key, comment: "")
    }
  }

  /// The file of a new Ed25519 key, in OpenSSH's format and with no passphrase.
  package static func generate(comment: String) throws -> [UInt8] {
    let key = try PrivateKeyInfo(FreshKey(.ed25519).privateKey).signingKey()
    return try SSHKey(key, comment: comment).file()
  }

  /// The key in OpenSSH's format, with no passphrase. One key and comment always give one file.
  package func file() throws -> [UInt8] {
    try SSHKeyError.translating { try OpenSSHFile.text(of: self, protection: nil) }
  }

  /// The key as PKCS #8, in DER, with no passphrase.
  package func pkcs8() throws -> SecretBytes { try SSHKeyError.translating { try key.pkcs8() } }

  /// The line for `authorized_keys`.
  package var authorizedKey: String { publicKey.authorizedKey(comment: comment) }

  /// Throws unless the private half fits the public one. It costs a signature.
  package func check() throws { _ = try sign([], rsaHash: .sha256) }

  /// A signature as the protocol carries it: the algorithm's name, then the signature proper.
  ///
  /// - Parameter rsaHash: Ignored by keys other than RSA.
  package func sign(_ message: [UInt8], rsaHash: RSAHash) throws -> [UInt8] {
    let (algorithm, hash) = scheme(rsaHash)
    let signature = try SSHKeyError.translating { try key.sign(message, hash: hash) }
    return ByteWriter.encode { writer in
      writer.sshString(algorithm.utf8)
      switch signature {
      case .bytes(let bytes):
        writer.sshString(bytes)
      case .ecdsa(let r, let s):
        writer.sshString(ByteWriter.encode { for number in [r, s] { $0.sshNumber(number) } })
      }
    }
  }

  private func scheme(_ rsaHash: RSAHash) -> (algorithm: String, hash: SigningKey.Hash) {
    switch publicKey.key {
    case .ed25519:
      return (publicKey.type, .sha512)
    case .ecdsa(let curve, _):
      return (publicKey.type, curve.sshHash)
    case .rsa:
      switch rsaHash {
      case .sha1: return (rsaHash.rawValue, .sha1)
      case .sha256: return (rsaHash.rawValue, .sha256)
      case .sha512: return (rsaHash.rawValue, .sha512)
      }
    }
  }
}
