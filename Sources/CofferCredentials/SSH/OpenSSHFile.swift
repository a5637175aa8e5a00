import CofferCrypto
import CofferSystem

/// A private key's file in the format of OpenSSH's `PROTOCOL.key`.
struct OpenSSHFile {
  /// The most rounds of bcrypt that a file may ask for. `ssh-keygen` uses 16 or 24.
  static let roundLimit = 2048

  private static let begin = Array("-----BEGIN OPENSSH PRIVATE KEY-----".utf8)
  private static let end = Array("-----END OPENSSH PRIVATE KEY-----".utf8)
  private static let magic = ArraySlice("openssh-key-v1\0".utf8)

  let publicKey: SSHPublicKey
  private let cipher: String
  /// Nil unless the key derivation is bcrypt.
  private let rounds: Int?
  private let privatePart: SecretBytes
  private let content: SecretBytes

  /// Nil if the text is in some other format.
  init?(_ text: [UInt8]) throws {
    guard text.count <= SSHKey.sizeLimit else { throw SSHKeyError.tooLarge }
    guard let start = text.firstRange(of: Self.begin)?.upperBound else { return nil }
    guard let stop = text[start...].firstRange(of: Self.end)?.lowerBound,
      let content = SecretBytes(base64: text[start..<stop])
    else { throw Malformed() }
    self.content = content
    (cipher, rounds, publicKey, privatePart) = try content.withCopy { bytes in
      var reader = ByteReader(bytes[...])
      guard try reader.raw(Self.magic.count) == Self.magic else { throw Malformed() }
      let (cipher, derivation) = (try reader.sshName(), try reader.sshName())
      var options = ByteReader(try reader.sshString())
      var rounds: Int?
      if derivation == "bcrypt" {
        _ = try options.sshString()
        rounds = try options.sshWord()
      }
      guard try reader.sshWord() == 1 else { throw Malformed() }
      let publicKey = try SSHPublicKey(blob: reader.sshString())
      return (cipher, rounds, publicKey, SecretBytes(copying: try reader.sshString()))
    }
  }

  func open(passphrase: SecretBytes?) throws -> SSHKey {
    if cipher == "none" { return try privatePart.withCopy(readPrivatePart) }
    if case .rsa = publicKey.key { throw SSHKeyError.unsupportedProtection }
    guard LibSSH.ciphers.contains(cipher), let rounds, (1...Self.roundLimit).contains(rounds) else {
      throw SSHKeyError.unsupportedProtection
    }
    guard privatePart.count > 0, privatePart.count.isMultiple(of: 16) else { throw Malformed() }
    guard let passphrase else { throw SSHKeyError.needsPassphrase }
    // libssh is given just what was checked here, without the text around it.
    let file = Self.begin + "\n\(content.withCopy(\.base64))\n".utf8 + Self.end
    guard let opened = try LibSSH.unprotect(file, passphrase: passphrase) else {
      throw SSHKeyError.libraryMissing
    }
    let key = try opened.withCopy { try SSHKey(parsing: $0) }
    guard key.publicKey == publicKey else { throw Malformed() }
    return key
  }

  private func readPrivatePart(_ bytes: [UInt8]) throws -> SSHKey {
    var reader = ByteReader(bytes[...])
    guard try reader.sshWord() == reader.sshWord(), try reader.sshName() == publicKey.type else {
      throw Malformed()
    }
    let secret: ArraySlice<UInt8>
    switch publicKey.key {
    case .ed25519(let point):
      guard try reader.sshString() == point[...] else { throw Malformed() }
      let pair = try reader.sshString()
      guard pair.count == 64, pair.suffix(32) == point[...] else { throw Malformed() }
      secret = pair.prefix(32)
    case .ecdsa(let curve, let point):
      guard try reader.sshName() == curve.sshName, try reader.sshString() == point[...] else {
        throw Malformed()
      }
      secret = try reader.sshNumber()
    case .rsa(let modulus, let exponent):
      guard try reader.sshNumber() == modulus[...], try reader.sshNumber() == exponent[...] else {
        throw Malformed()
      }
      secret = try reader.sshNumber()
      // The coefficient and the two primes.
      for _ in 0..<3 { _ = try reader.sshNumber() }
    }
    let key = SigningKey(publicKey.key, secret: SecretBytes(copying: secret))
    return try SSHKey(key, comment: reader.sshName())
  }
}
