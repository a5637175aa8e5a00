import CofferCatalog
import CofferCredentials
import CofferCrypto
import CofferLedger
import CofferSystem

/// A one-time code, ready to be typed.
package struct IssuedCode: Equatable, Sendable {
  package let text: String
  /// How much longer it lasts, if it depends on the time.
  package let secondsLeft: Int?
  /// The counter that it used up, if it is an HOTP code.
  package let counter: Int?
}

/// One-time codes.
extension Vault {
  /// An item's code. An HOTP counter has moved on, durably, by the time that this returns.
  ///
  /// - Parameters:
  ///   - seconds: The time since 1970 to use in place of the clock's.
  ///   - counter: The HOTP counter to use and go on from, even if it is behind the item's.
  package func code(of path: ItemPath, at seconds: Int? = nil, counter: Int? = nil) throws
    -> IssuedCode
  {
    func issue(_ code: OneTimeCode) throws -> IssuedCode {
      guard code.kind == .hotp ? seconds == nil : counter == nil else {
        throw CofferError(
          .invalid,
          code.kind == .hotp
            ? "The codes of '\(path)' follow a counter, not the time. Leave out '--at'."
            : "The codes of '\(path)' follow the time, not a counter. Leave out '--counter'.")
      }
      let time = seconds.map { Instant(seconds: Int64($0)) } ?? now
      return IssuedCode(
        text: try code.code(at: time), secondsLeft: code.secondsLeft(at: time),
        counter: code.kind == .hotp ? code.counter : nil)
    }
    let code = try read { try storage.open($0.item(path)).oneTimeCode(at: path) }
    guard code.kind == .hotp else { return try translatingErrors { try issue(code) } }
    return try write { transaction in
      // It is read again under the writers' lock, so that no two callers get one counter.
      var open = try storage.open(transaction.snapshot.item(path))
      let current = try open.oneTimeCode(at: path)
      guard current.kind == .hotp else { throw CofferError.changedMeanwhile }
      let used = try current.with(counter: counter ?? current.counter)
      let issued = try issue(used)
      if used.counter < current.counter { try open.set(Field.otp, secret: Array(used.uri.utf8)) }
      open.setCounter(of: try used.with(counter: used.counter + 1))
      try transaction.save(open.finish(at: now))
      return issued
    }
  }

  /// The URI that sets up an authenticator for an item's codes.
  package func codeURI(of path: ItemPath) throws -> String {
    try read { snapshot in
      let entry = try snapshot.item(path)
      return try storage.open(entry).oneTimeCode(at: path)
        .named(after: snapshot.describe(entry)).uri
    }
  }
}

extension OneTimeCode {
  /// With the item's title and user name, unless it has a label of its own.
  package func named(after item: Item) -> OneTimeCode {
    guard label == AccountLabel() else { return self }
    var code = self
    code.label = AccountLabel(
      issuer: item.path.names.last?.text ?? "", account: item.username ?? "")
    return code
  }
}

extension OpenRecord {
  /// A sealed value as people are shown it: an HOTP or passkey URI has its latest count.
  func shownText(of value: Value) throws -> [UInt8] {
    let bytes = try plaintext(of: value)
    guard !members(of: Field.counter).isEmpty else { return bytes }
    if value.field == Field.passkey {
      return passkey(in: bytes).map { Array($0.uri.utf8) } ?? bytes
    }
    guard value.field == Field.otp,
      let code = try? OneTimeCode(parsing: Name(bytes).text), code.kind == .hotp,
      let counter = count(in: Self.counterField(of: code))
    else { return bytes }
    return Array(try code.with(counter: max(counter, code.counter)).uri.utf8)
  }

  fileprivate func oneTimeCode(at path: ItemPath) throws -> OneTimeCode {
    guard let value = self[Field.otp] else {
      throw CofferError(
        .notFound, "'\(path)' has no one-time code. Give it one with 'coffer edit PATH otp'.")
    }
    return try OneTimeCode(parsing: Name(reading("'\(path)'") { try shownText(of: value) }).text)
  }

  func count(in field: Name) -> Int? { self[field]?.data.reduce(0) { $0 << 8 | Int($1) } }

  mutating func setCount(_ count: Int, in field: Name) {
    let bytes = (0..<8).map { UInt8(truncatingIfNeeded: count >> (56 - 8 * $0)) }
    set(Value(field: field, form: .counter, data: bytes[...]))
  }

  fileprivate mutating func setCounter(of code: OneTimeCode) {
    setCount(code.counter, in: Self.counterField(of: code))
  }

  /// Each secret has its own counter, so that a new one never inherits the count of the old, be it
  /// from another device or from the history.
  private static func counterField(of code: OneTimeCode) -> Name {
    let tag = CodeHash.sha256.hmac(Array("counter-v1".utf8), key: code.secret.decoded)
    return Field.counter(Name(tag.prefix(4).hex))
  }
}

extension IssuedCode: BinaryCoded {
  package init(from reader: inout ByteReader) throws {
    self.init(
      text: try reader.value(), secondsLeft: try reader.value() as Int?,
      counter: try reader.value() as Int?)
  }

  package func write(to writer: inout ByteWriter) { writer.values(text, secondsLeft, counter) }
}
