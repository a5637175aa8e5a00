import CofferCrypto
import CofferSystem

/// A private key as PKCS #8 has it, in DER (RFC 5958).
///
/// The second version adds the public key. 1Password writes it, and OpenSSL 3.0 cannot read it.
struct PrivateKeyInfo {
  private static let (sequence, octets): (UInt8, UInt8) = (0x30, 0x04)
  private static let (version1, version2): ([UInt8], [UInt8]) = ([2, 1, 0], [2, 1, 1])

  /// The same key without what the second version adds.
  let firstVersion: SecretBytes
  let isSecondVersion: Bool
  /// The contents of the field `publicKey`, which end with the key however they are tagged.
  private let statedPublicKey: [UInt8]?

  /// What is not of the second version is left for ``signingKey()`` to judge.
  init(_ der: SecretBytes) {
    let parts = der.withCopy { try? Self.parts(ofSecondVersion: $0) }
    (firstVersion, statedPublicKey) = parts ?? (der, nil)
    isSecondVersion = parts != nil
  }

  /// From an EncryptedPrivateKeyInfo.
  init(encrypted der: [UInt8], passphrase: SecretBytes) throws {
    let plain = try SigningKey.decrypt(pkcs8: der, passphrase: passphrase)
    let isWhole = plain.withCopy { bytes in
      var reader = ByteReader(bytes[...])
      return (try? reader.element().tag) == Self.sequence && reader.isAtEnd
    }
    guard isWhole else { throw SigningKey.Fault.wrongPassphrase }
    self.init(plain)
  }

  func signingKey() throws -> SigningKey {
    let pem = firstVersion.withCopy(PEM.text(ofPrivateKey:))
    let key = try SigningKey(pem: ArraySlice(pem.utf8), passphrase: nil)
    if case .ed25519(let point) = key.publicKey, let statedPublicKey {
      guard Array(statedPublicKey.suffix(32)) == point else { throw SigningKey.Fault.damaged }
    }
    return key
  }

  private static func parts(ofSecondVersion der: [UInt8]) throws -> (SecretBytes, [UInt8]?) {
    var outer = ByteReader(der[...])
    let whole = try outer.element()
    var reader = ByteReader(whole.contents)
    guard whole.tag == sequence, try reader.raw(3) == version2[...] else { throw Malformed() }
    let (algorithm, key) = (try reader.element(), try reader.element())
    guard algorithm.tag == sequence, key.tag == octets else { throw Malformed() }
    var publicKey: [UInt8]?
    while !reader.isAtEnd {
      let (tag, contents) = try reader.element()
      if tag & 0x1f == 1 { publicKey = Array(contents) }
    }
    var contents = version1 + der[whole.contents.startIndex + 3..<key.contents.endIndex]
    defer { contents.wipe() }
    let digits = Array([16, 8, 0].map { UInt8(contents.count >> $0 & 0xff) }.drop { $0 == 0 })
    let length = contents.count < 0x80 ? digits : [0x80 | UInt8(digits.count)] + digits
    return (SecretBytes(copying: [[sequence], length, contents].joined()), publicKey)
  }
}

extension ByteReader {
  /// The next value in DER.
  fileprivate mutating func element() throws -> (tag: UInt8, contents: ArraySlice<UInt8>) {
    let (tag, first) = (try byte(), Int(try byte()))
    guard first <= 0x83 else { throw Malformed() }
    let count = first < 0x80 ? first : try raw(first - 0x80).reduce(0) { $0 << 8 | Int($1) }
    return (tag, try raw(count))
  }
}
