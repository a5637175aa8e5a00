import CofferCredentials
import CofferCrypto
import CofferLedger

extension OpenRecord {
  /// A sealed value as people are shown it: an HOTP or passkey URI has its latest count, and an SSH
  /// key is a file that OpenSSH loads.
  func shownText(of value: Value) throws -> [UInt8] {
    let bytes = try plaintext(of: value)
    if let key = loadableKey(bytes, in: value) { return key }
    guard value.field == Field.passkey || value.field == Field.otp,
      !members(of: Field.counter).isEmpty
    else { return bytes }
    if value.field == Field.passkey {
      return passkey(in: bytes).map { Array($0.uri.utf8) } ?? bytes
    }
    guard let code = try? OneTimeCode(parsing: bytes.text), code.kind == .hotp,
      let counter = count(in: Self.counterField(of: code))
    else { return bytes }
    return Array(try code.with(counter: max(counter, code.counter)).uri.utf8)
  }

  func oneTimeCode(at path: ItemPath) throws -> OneTimeCode {
    guard let value = self[Field.otp] else {
      throw CofferError(.notFound, "'\(path)' has no one-time code.", remedy: .addCode)
    }
    return try OneTimeCode(parsing: reading("'\(path)'") { try shownText(of: value) }.text)
  }

  func count(in field: Name) -> Int? { self[field]?.data.prefix(8).reduce(0) { $0 << 8 | Int($1) } }

  mutating func setCount(_ count: Int, in field: Name) {
    let bytes = (0..<8).map { UInt8(truncatingIfNeeded: count >> (56 - 8 * $0)) }
    set(Value(field: field, form: .counter, data: bytes[...] + [0]))
  }

  mutating func setCounter(of code: OneTimeCode) {
    setCount(code.counter, in: Self.counterField(of: code))
  }

  /// Each secret has its own counter, so that a new one never inherits the count of the old, be it
  /// from another device or from the history.
  private static func counterField(of code: OneTimeCode) -> Name {
    let tag = CodeHash.sha256.hmac(Array("counter-v1".utf8), key: code.secret.decoded)
    return Field.counter(Name(tag.prefix(4).hex))
  }
}

extension OpenRecord {
  /// With its latest count. Nil too if the field holds other text.
  var passkey: Passkey? {
    get throws { try self[Field.passkey].flatMap { try passkey(in: plaintext(of: $0)) } }
  }

  func passkey(in text: [UInt8]) -> Passkey? {
    guard var passkey = try? Passkey(parsing: text.text) else { return nil }
    passkey.counter = max(passkey.counter, UInt32(clamping: count(in: passkey.counterField) ?? 0))
    return passkey
  }
}

extension Field {
  static let passkey = secret(Name(Passkey.field))
}

extension Passkey {
  /// The count stands apart from the key, so that two devices' sign-ins merge with no conflict.
  var counterField: Name { Field.counter(Name(sha256(credentialID).prefix(4).hex)) }
}
