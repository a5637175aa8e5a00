import CofferCrypto
import CofferSystem

/// The text of a private key's file, as people keep it: with any line ends or none, indented, or
/// with notes around it. Other programs are less forgiving, and it has the forms that they take.
package struct SSHKeyText {
  static let openSSHLabel = "OPENSSH PRIVATE KEY"

  /// Such as `RSA PRIVATE KEY`.
  let label: String
  /// Those of a key in PEM's older form that has a passphrase.
  private var headers: [[UInt8]] = []
  /// Of base64.
  private var lines: [ArraySlice<UInt8>] = []
  private let before, after: ArraySlice<UInt8>

  /// Finds the first private key. Throws an ``SSHKeyError``.
  package init(_ text: [UInt8]) throws {
    guard text.count <= SSHKey.sizeLimit else { throw SSHKeyError.tooLarge }
    guard let first = text.firstRange(of: Array("PRIVATE KEY-----".utf8))?.upperBound,
      let start = text[..<first].ranges(of: Array("-----BEGIN ".utf8)).last
    else { throw SSHKeyError.notAPrivateKey }
    label = String(decoding: text[start.upperBound..<first].dropLast(5), as: UTF8.self)
    guard let end = text[first...].firstRange(of: Array("-----END \(label)-----".utf8)) else {
      throw SSHKeyError.damaged
    }
    var words = text[first..<end.lowerBound].split { $0 <= 32 }[...]
    while words.first?.last == UInt8(ascii: ":") {
      headers.append(Array(words.prefix(2).joined(separator: [32])))
      words = words.dropFirst(2)
    }
    (lines, before, after) = (Array(words), text[..<start.lowerBound], text[end.upperBound...])
  }

  init(label: String, content: SecretBytes) {
    let digits = Array(content.withCopy(\.base64).utf8)
    (self.label, before, after) = (label, [], [])
    lines = stride(from: 0, to: digits.count, by: 70).map { digits[$0...].prefix(70) }
  }

  /// The key alone, with a line feed after each line.
  package var block: [UInt8] {
    let inner = (headers.isEmpty ? [] : headers + [[]]) + lines.map(Array.init)
    let all =
      [Array("-----BEGIN \(label)-----".utf8)] + inner + [Array("-----END \(label)-----".utf8)]
    return all.flatMap { $0 + [10] }
  }

  /// What the base64 stands for.
  func content() throws -> SecretBytes {
    var digits = Array(lines.joined())
    defer { digits.wipe() }
    guard let content = SecretBytes(base64: digits[...]) else { throw Malformed() }
    return content
  }

  /// Whether it takes a passphrase.
  package var isProtected: Bool {
    guard label == Self.openSSHLabel else {
      return label.hasPrefix("ENCRYPTED") || !headers.isEmpty
    }
    return (try? OpenSSHFile.cipherName(in: content())).map { $0 != "none" } ?? false
  }

  /// Nil unless the key is in PKCS #8.
  func privateKeyInfo(passphrase: SecretBytes?) throws -> PrivateKeyInfo? {
    if label == "PRIVATE KEY" { return PrivateKeyInfo(try content()) }
    guard label == "ENCRYPTED PRIVATE KEY" else { return nil }
    guard let passphrase else { throw SSHKeyError.needsPassphrase }
    return try content().withCopy { try PrivateKeyInfo(encrypted: $0, passphrase: passphrase) }
  }

  // MARK: For other programs

  /// A stored key as a file that OpenSSH loads. One that it loads already, and any text that is no
  /// key, stay as they are. Notes are kept, and so is a passphrase.
  package static func forOpenSSH(_ stored: [UInt8], passphrase: SecretBytes?) -> [UInt8] {
    guard let text = try? SSHKeyText(stored) else { return stored }
    let converted = text.needsConverting(passphrase) ? try? text.converted(passphrase) : nil
    let (key, after) = (converted ?? text.block, text.notesAfter)
    guard text.before.contains(where: { $0 > 32 }) else { return key + after }
    // PEM may have lines before the key. OpenSSH's own format has to come first.
    if converted == nil, text.label != openSSHLabel, text.before.last == 10 {
      return text.before + key + after
    }
    return key + text.before + (text.before.last == 10 ? [] : [10]) + after
  }

  /// The key as a file that KeePassXC's agent takes: nothing around it, in OpenSSH's format, and
  /// under AES-256 if it is protected. Nil if that needs the key opened, and it cannot be.
  package func forKeePassXC(passphrase: SecretBytes?) -> [UInt8]? {
    let cipher = label == Self.openSSHLabel ? try? OpenSSHFile.cipherName(in: content()) : nil
    return ["none", "aes256-ctr", "aes256-cbc"].contains(cipher)
      ? block : try? converted(passphrase)
  }

  /// What follows the key's last line.
  private var notesAfter: ArraySlice<UInt8> {
    let rest = after.drop { $0 <= 32 && $0 != 10 }
    return rest.first == 10 ? rest.dropFirst() : rest
  }

  /// OpenSSH reads no PKCS #8 of the second version, nor before 9.6 an Ed25519 key in the first.
  private func needsConverting(_ passphrase: SecretBytes?) -> Bool {
    guard let info = try? privateKeyInfo(passphrase: passphrase) else { return false }
    if case .ed25519? = try? info.signingKey().publicKey { return true }
    return info.isSecondVersion
  }

  /// In OpenSSH's format, under the passphrase that it has now.
  private func converted(_ passphrase: SecretBytes?) throws -> [UInt8] {
    let key = try SSHKey(parsing: block, passphrase: passphrase)
    guard isProtected, let passphrase else { return try key.file() }
    // The file has a random salt of its own, so its hash is as good as a new one, and with that
    // the key reads the same each time.
    let salt = Array(sha256(block).prefix(16))
    return try OpenSSHFile.text(of: key, protection: (passphrase, salt))
  }
}
