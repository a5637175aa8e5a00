import CofferCrypto
import CofferSystem

/// A private key's file in the format of OpenSSH's `PROTOCOL.key`.
struct OpenSSHFile {
  /// The most rounds of bcrypt that a file may ask for.
  static let roundLimit = 2048
  /// As many as `ssh-keygen` takes since 9.4.
  private static let usualRounds = 24
  private static let magic = ArraySlice("openssh-key-v1\0".utf8)

  let publicKey: SSHPublicKey
  private let cipher: String
  /// Nil unless the key derivation is bcrypt.
  private let bcrypt: (salt: [UInt8], rounds: Int)?
  private let privatePart: SecretBytes
  /// That of a cipher which authenticates.
  private let tag: [UInt8]

  /// Nil if the text is in some other format.
  init?(_ text: SSHKeyText) throws {
    guard text.label == SSHKeyText.openSSHLabel else { return nil }
    self = try text.content().withCopy(OpenSSHFile.init(content:))
  }

  private init(content: [UInt8]) throws {
    var reader = ByteReader(content[...])
    cipher = try Self.cipherName(from: &reader)
    let derivation = try reader.sshName()
    var options = ByteReader(try reader.sshString())
    bcrypt = derivation == "bcrypt" ? try (Array(options.sshString()), options.sshWord()) : nil
    guard try reader.sshWord() == 1 else { throw Malformed() }
    publicKey = try SSHPublicKey(blob: reader.sshString())
    privatePart = SecretBytes(copying: try reader.sshString())
    tag = Array(reader.rest)
  }

  /// It can be told of any type of key, even one that cannot be used.
  static func cipherName(in content: SecretBytes) throws -> String {
    try content.withCopy { bytes in
      var reader = ByteReader(bytes[...])
      return try cipherName(from: &reader)
    }
  }

  private static func cipherName(from reader: inout ByteReader) throws -> String {
    guard try reader.raw(magic.count) == magic else { throw Malformed() }
    return try reader.sshName()
  }

  func open(passphrase: SecretBytes?) throws -> SSHKey {
    if cipher == "none" { return try privatePart.withCopy(readPrivatePart) }
    guard let cipher = OpenSSHCipher(rawValue: cipher), let (salt, rounds) = bcrypt,
      (1...Self.roundLimit).contains(rounds)
    else { throw SSHKeyError.unsupportedProtection }
    guard privatePart.count > 0, !salt.isEmpty else { throw Malformed() }
    guard let passphrase else { throw SSHKeyError.needsPassphrase }
    let keyAndIV = try cipher.keyAndIV(from: passphrase, salt: salt, rounds: rounds)
    let opened = try privatePart.withCopy { try cipher.decrypt($0, tag: tag, keyAndIV: keyAndIV) }
    return try opened.withCopy(readPrivatePart)
  }

  private func readPrivatePart(_ bytes: [UInt8]) throws -> SSHKey {
    var reader = ByteReader(bytes[...])
    guard try reader.sshWord() == reader.sshWord() else {
      throw cipher == "none" ? SSHKeyError.damaged : .wrongPassphrase
    }
    guard try reader.sshName() == publicKey.type else { throw Malformed() }
    func number() throws -> SecretBytes { SecretBytes(copying: try reader.sshNumber()) }
    let key: SigningKey
    switch publicKey.key {
    case .ed25519(let point):
      guard try reader.sshString() == point[...] else { throw Malformed() }
      let pair = try reader.sshString()
      guard pair.count == 64, pair.suffix(32) == point[...] else { throw Malformed() }
      key = SigningKey(publicKey.key, secret: SecretBytes(copying: pair.prefix(32)))
    case .ecdsa(let curve, let point):
      guard try reader.sshName() == curve.sshName, try reader.sshString() == point[...] else {
        throw Malformed()
      }
      key = SigningKey(publicKey.key, secret: try number())
    case .rsa(let modulus, let exponent):
      guard try reader.sshNumber() == modulus[...], try reader.sshNumber() == exponent[...] else {
        throw Malformed()
      }
      let (secret, coefficient, p, q) = try (number(), number(), number(), number())
      key = SigningKey(
        publicKey.key, secret: secret, factors: .init(p: p, q: q, coefficient: coefficient))
    }
    return try SSHKey(key, comment: reader.sshName())
  }
}

// MARK: Writing

extension OpenSSHFile {
  static func text(of key: SSHKey, protection: (passphrase: SecretBytes, salt: [UInt8])?) throws
    -> [UInt8]
  {
    let cipher = OpenSSHCipher.aes256CTR
    let plain = try privatePart(of: key, blockSize: protection == nil ? 8 : cipher.blockSize)
    var writer = ByteWriter()
    writer.raw(magic)
    writer.sshString((protection == nil ? "none" : cipher.rawValue).utf8)
    writer.sshString((protection == nil ? "none" : "bcrypt").utf8)
    writer.sshString(
      ByteWriter.encode { options in
        guard let protection else { return }
        options.sshString(protection.salt)
        options.sshWord(usualRounds)
      })
    writer.sshWord(1)
    writer.sshString(key.publicKey.blob)
    if let (passphrase, salt) = protection {
      let keyAndIV = try cipher.keyAndIV(from: passphrase, salt: salt, rounds: usualRounds)
      writer.sshString(try OpenSSHCipher.encrypt(plain, keyAndIV: keyAndIV))
    } else {
      plain.withCopy { writer.sshString($0) }
    }
    return SSHKeyText(label: SSHKeyText.openSSHLabel, content: SecretBytes(copying: writer.bytes))
      .block
  }

  private static func privatePart(of key: SSHKey, blockSize: Int) throws -> SecretBytes {
    var writer = ByteWriter()
    // Any number will do, as long as it is there twice.
    for _ in 0..<2 { writer.raw(sha256(key.publicKey.blob).prefix(4)) }
    switch key.publicKey.key {
    case .ed25519(let point):
      writer.raw(key.publicKey.blob)
      key.key.secret.withCopy { writer.sshString($0 + point) }
    case .ecdsa:
      writer.raw(key.publicKey.blob)
      key.key.secret.withCopy { writer.sshNumber($0) }
    case .rsa(let modulus, let exponent):
      guard let factors = key.key.factors else { throw SSHKeyError.unsupportedType }
      writer.sshString(key.publicKey.type.utf8)
      for number in [modulus, exponent] { writer.sshNumber(number) }
      for number in [key.key.secret, factors.coefficient, factors.p, factors.q] {
        number.withCopy { writer.sshNumber($0) }
      }
    }
    writer.sshString(key.comment.utf8)
    let padding = (blockSize - writer.bytes.count % blockSize) % blockSize
    writer.raw((0..<padding).map { UInt8($0 + 1) })
    return SecretBytes(copying: writer.bytes)
  }
}
