/// What a sealed field holds, which decides how it is shown. Every kind is sealed alike.
public enum FieldKind: String, CaseIterable, Codable, Sendable {
  /// Masked until it is asked for, and never searched. A custom field is this unless it says otherwise.
  case secret
  case text, email, phone, url
  /// A day, best written `2031-04-30`, or a month.
  case date
}

/// How a sealed field is named, asked for and shown.
package struct FieldSpec: Equatable, Sendable {
  package static let notes = FieldSpec("notes", also: ["note"], isMultiline: true)
  /// A card's security code.
  package static let code = FieldSpec("code", also: ["cvv", "cvc"])
  /// A wallet's words.
  package static let phrase = FieldSpec(
    "phrase", also: ["seed", "mnemonic"], isMultiline: true, isGuarded: true)
  /// An otpauth URI. It is checked when it is set, and stored with every setting spelled out.
  package static let otp = FieldSpec("otp", also: ["totp", "hotp", "2fa"])
  /// The last day or month on which a card or a document is good.
  package static let expiry = FieldSpec("expiry", .date, also: ["expires", "expiration"])

  package let name: String
  package let kind: FieldKind
  package let aliases: [String]
  package let isMultiline: Bool
  /// Whether an agent wants a ``Proof`` before it shows the field.
  package let isGuarded: Bool

  package init(
    _ name: String, _ kind: FieldKind = .secret, also aliases: [String] = [],
    isMultiline: Bool = false, isGuarded: Bool = false
  ) {
    self.name = name
    self.kind = kind
    self.aliases = aliases
    self.isMultiline = isMultiline
    self.isGuarded = isGuarded
  }

  package var isMasked: Bool { kind == .secret }
}

extension Item {
  /// What one of its sealed fields holds.
  public func kind(of field: String) -> FieldKind { spec(of: field).kind }

  package func spec(of field: String) -> FieldSpec {
    type.ownField(field) ?? FieldSpec(field, customKinds[field] ?? .secret)
  }
}
