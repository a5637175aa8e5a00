/// What kind of thing an item is. A vault may hold types that this version does not know.
public struct ItemType: RawRepresentable, Hashable, Codable, Sendable, CustomStringConvertible {
  public static let login = ItemType(rawValue: "login")
  public static let note = ItemType(rawValue: "note")
  public static let card = ItemType(rawValue: "card")
  public static let identity = ItemType(rawValue: "identity")
  public static let otp = ItemType(rawValue: "otp")
  public static let wallet = ItemType(rawValue: "wallet")
  public static let ssh = ItemType(rawValue: "ssh")
  public static let file = ItemType(rawValue: "file")
  public static let folder = ItemType(rawValue: "folder")
  /// Not an item: the record of what belongs to the vault as a whole.
  package static let settings = ItemType(rawValue: "settings")
  /// Not an item: the key of a locked folder.
  package static let folderKey = ItemType(rawValue: "folder-key")
  /// What a record says that it is while all of it is sealed.
  package static let envelope = ItemType(rawValue: "envelope")

  /// The types that ``Vault/add(_:type:_:replacing:)`` makes.
  package static let addable: [ItemType] = [.login, .note, .card, .identity, .otp, .wallet, .ssh]

  public let rawValue: String

  public init(rawValue: String) { self.rawValue = rawValue }

  public var description: String { rawValue }

  /// The field that is meant when none is named.
  public var mainField: String { fields[0].name }

  /// The sealed fields that an item of this type is expected to have, the main one first.
  package var fields: [FieldKind] {
    let own: [FieldKind] =
      switch self {
      case .login: [.init("password", also: ["pass"]), .otp]
      case .otp: [.otp]
      case .card:
        [
          .init("number"), .init("holder", also: ["cardholder"], isMasked: false),
          .init("expiry", also: ["expires", "expiration"], isMasked: false),
          .code, .init("pin"), .init("brand", isMasked: false),
        ]
      case .identity:
        [.init("number")]
          + ["name", "email", "phone", "address", "birthday", "company"].map {
            .init($0, isMasked: false)
          }
      case .wallet: [.phrase, .init("passphrase", isGuarded: true)]
      case .ssh:
        [
          .init("private-key", also: ["key"], isMultiline: true),
          .init("public-key", isMasked: false), .init("passphrase"),
        ]
      default: []
      }
    return own + [.notes]
  }

  /// How to treat a field of this type. A custom field is a masked line.
  package func kind(of field: String) -> FieldKind {
    fields.first { $0.name == field } ?? FieldKind(field)
  }
}

/// How a sealed field is named, asked for and shown.
package struct FieldKind: Equatable, Sendable {
  package static let notes = FieldKind("notes", also: ["note"], isMultiline: true)
  /// A card's security code.
  package static let code = FieldKind("code", also: ["cvv", "cvc"])
  /// A wallet's words.
  package static let phrase = FieldKind(
    "phrase", also: ["seed", "mnemonic"], isMultiline: true, isGuarded: true)
  /// An otpauth URI. It is checked when it is set, and stored with every setting spelled out.
  package static let otp = FieldKind("otp", also: ["totp", "hotp", "2fa"])

  package let name: String
  package let aliases: [String]
  package let isMasked: Bool
  package let isMultiline: Bool
  /// Whether an agent wants a ``Proof`` before it shows the field.
  package let isGuarded: Bool

  package init(
    _ name: String, also aliases: [String] = [], isMasked: Bool = true, isMultiline: Bool = false,
    isGuarded: Bool = false
  ) {
    self.name = name
    self.aliases = aliases
    self.isMasked = isMasked
    self.isMultiline = isMultiline
    self.isGuarded = isGuarded
  }
}
