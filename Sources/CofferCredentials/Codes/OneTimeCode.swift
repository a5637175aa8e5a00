import CofferCrypto
import CofferModel
import CofferSystem

/// All that makes an account's one-time codes: TOTP (RFC 6238), HOTP (RFC 4226) or Steam Guard.
/// A value of this type always gives a code.
package struct OneTimeCode: Hashable, Sendable {
  package enum Kind: String, CaseIterable, Sendable {
    case totp, hotp, steam
  }

  package static let secretLimit = 1024
  package static let counters = 0..<Int.max
  private static let steamAlphabet = Array("23456789BCDFGHJKMNPQRTVWXY")

  package let kind: Kind
  package let secret: Base32
  package let algorithm: CodeHash
  package let digits: Int
  /// How many seconds a code lasts. HOTP has no use for it.
  package let period: Int
  /// The counter of the next code. Only HOTP has a use for it.
  package private(set) var counter: Int
  package var label: AccountLabel

  /// Checks settings as other programs spell them. One that is nil or empty has its usual value,
  /// and one that the kind has no use for is ignored.
  ///
  /// - Parameter secret: In base32.
  package init(
    kind: String? = nil, secret: String, algorithm: String? = nil, digits: String? = nil,
    period: String? = nil, counter: String? = nil, label: AccountLabel = AccountLabel()
  ) throws {
    func given(_ text: String?) -> String? {
      text.map { $0.filter { !$0.isWhitespace }.lowercased() }.flatMap { $0.isEmpty ? nil : $0 }
    }
    func number(
      _ text: String?, usual: Int, in range: some RangeExpression<Int>, or error: OneTimeCodeError
    ) throws -> Int {
      guard let text = given(text) else { return usual }
      // Some programs write every number with a point.
      let whole = text.dropLast(text.hasSuffix(".0") ? 2 : 0)
      guard let number = Int(whole), range.contains(number) else { throw error }
      return number
    }
    guard let kind = Kind(rawValue: given(kind) ?? "totp") else { throw OneTimeCodeError.kind }
    guard let secret = Base32(secret) else { throw OneTimeCodeError.notBase32 }
    guard secret.byteCount > 0 else { throw OneTimeCodeError.noSecret }
    guard secret.byteCount <= Self.secretLimit else { throw OneTimeCodeError.longSecret }
    // Among the spellings are SHA-256, HMAC-SHA-256, HmacSHA256 and Algorithm.sha256.
    let name = (given(algorithm) ?? "sha1").uppercased().filter { $0.isLetter || $0.isNumber }
    guard
      let algorithm = CodeHash(
        rawValue: String(name.trimmingPrefix("HMAC").trimmingPrefix("ALGORITHM")))
    else { throw OneTimeCodeError.algorithm }
    (self.kind, self.secret, self.algorithm, self.label) = (kind, secret, algorithm, label)
    self.digits = kind == .steam ? 5 : try number(digits, usual: 6, in: 6...10, or: .digits)
    self.period = try number(kind == .hotp ? nil : period, usual: 30, in: 1..., or: .period)
    self.counter = try number(
      kind == .hotp ? counter : nil, usual: 0, in: Self.counters, or: .counter)
  }

  /// The same HOTP account with another counter.
  package func with(counter: Int) throws -> OneTimeCode {
    guard kind == .hotp, Self.counters.contains(counter) else { throw OneTimeCodeError.counter }
    var copy = self
    copy.counter = counter
    return copy
  }

  /// The code at a moment since 1970. For HOTP it is that of ``counter``, whatever the moment.
  package func code(at time: Instant) throws -> String {
    guard kind != .hotp else { return code(counter: UInt64(counter)) }
    guard time.seconds >= 0 else { throw OneTimeCodeError.time }
    return code(counter: UInt64(time.seconds) / UInt64(period))
  }

  /// How much longer the code of that moment lasts. Nil for HOTP.
  package func secondsLeft(at time: Instant) -> Int? {
    kind == .hotp ? nil : period - Int(max(time.seconds, 0)) % period
  }

  /// RFC 4226, section 5.3.
  private func code(counter: UInt64) -> String {
    let message = (0..<8).map { UInt8(truncatingIfNeeded: counter >> (56 - 8 * $0)) }
    let tag = algorithm.hmac(message, key: secret.decoded)
    let offset = Int(tag[tag.count - 1] & 15)
    var number = tag[offset..<offset + 4].reduce(0) { $0 << 8 | Int($1) } & 0x7fff_ffff
    let alphabet = kind == .steam ? Self.steamAlphabet : Array("0123456789")
    let lowestFirst = (0..<digits).map { _ in
      defer { number /= alphabet.count }
      return alphabet[number % alphabet.count]
    }
    return String(kind == .steam ? lowestFirst : lowestFirst.reversed())
  }
}

/// Why settings give no code. It repeats none of them, because any may be a misplaced secret.
package enum OneTimeCodeError: Error, Equatable, CustomStringConvertible {
  case notOTPAuth, migration, kind, noSecret, codeForSecret, notBase32, longSecret
  case algorithm, digits, period, counter, contradiction, time

  package var description: String {
    switch self {
    case .notOTPAuth:
      "That is not an otpauth:// URI. Give one of those, or the base32 secret alone."
    case .migration:
      "That is an export of Google Authenticator."
    case .kind:
      "The kind of one-time code is not TOTP, HOTP or Steam, which are all that work here."
    case .noSecret: "The one-time code's secret is missing or too short. Copy it again, whole."
    case .codeForSecret:
      "That is a code, and not the secret that makes codes. Give the setup key or its QR code."
    case .notBase32:
      "The one-time code's secret may have only the letters A to Z and the digits 2 to 7. "
        + "Check it for 0, 1 and 8 in place of O, I and B."
    case .longSecret:
      "A one-time code's secret may have at most \(OneTimeCode.secretLimit) bytes. Copy it again."
    case .algorithm: "The one-time code's algorithm must be SHA1, SHA256 or SHA512. Check it."
    case .digits: "A one-time code must have from 6 to 10 digits. Check that setting."
    case .period: "The one-time code's period must be a whole number of seconds, from 1. Check it."
    case .counter: "The HOTP counter must be a whole number from 0 to 2^63 - 2. Check it."
    case .contradiction: "The URI gives one setting two different values. Remove the wrong one."
    case .time: "There are no codes before 1970. Check the time."
    }
  }
}

extension OneTimeCodeError: Classified {
  package var classified: CofferError {
    CofferError(.invalid, description, remedy: self == .migration ? .importCodes : nil)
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
