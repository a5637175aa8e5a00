/// What kind of thing an item is. A vault may hold types that this version does not know.
public struct ItemType: RawRepresentable, Hashable, Codable, Sendable, CustomStringConvertible {
  public static let login = ItemType(rawValue: "login")
  public static let note = ItemType(rawValue: "note")
  public static let card = ItemType(rawValue: "card")
  public static let identity = ItemType(rawValue: "identity")
  public static let passport = ItemType(rawValue: "passport")
  /// A driving licence, or one for software.
  public static let licence = ItemType(rawValue: "licence")
  /// A bank account.
  public static let bank = ItemType(rawValue: "bank")
  public static let wifi = ItemType(rawValue: "wifi")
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
  package static let addable: [ItemType] = [
    .login, .note, .card, .identity, .passport, .licence, .bank, .wifi, .otp, .wallet, .ssh,
  ]

  public let rawValue: String

  public init(rawValue: String) { self.rawValue = rawValue }

  public var description: String { rawValue }

  /// The field that is meant when none is named.
  public var mainField: String { fields[0].name }

  /// The sealed fields that an item of this type is expected to have, the main one first.
  package var fields: [FieldSpec] { Self.fieldsByType[self] ?? [.notes] }

  /// Nil for a custom field.
  package func ownField(_ name: String) -> FieldSpec? { fields.first { $0.name == name } }

  private static let fieldsByType: [ItemType: [FieldSpec]] = ownFields.mapValues { $0 + [.notes] }

  private static let ownFields: [ItemType: [FieldSpec]] = [
    .login: [.init("password", also: ["pass"]), .otp],
    .otp: [.otp],
    .card: [
      .init("number"), .init("holder", .text, also: ["cardholder"]), .expiry, .code, .init("pin"),
      .init("brand", .text),
    ],
    .identity: [
      .init("number"), .init("name", .text), .init("email", .email), .init("phone", .phone),
      .init("address", .text), .init("birthday", .date), .init("company", .text),
    ],
    .passport: [
      .init("number"), .init("name", .text), .init("nationality", .text), .init("birthday", .date),
      .init("issuer", .text), .init("issued", .date), .expiry,
    ],
    .licence: [
      .init("number"), .init("name", .text), .init("class", .text), .init("birthday", .date),
      .init("issuer", .text), .init("issued", .date), .expiry,
    ],
    .bank: [
      .init("number", also: ["account"]), .init("bank", .text), .init("holder", .text),
      .init("iban"), .init("swift", .text, also: ["bic"]), .init("routing", .text), .init("pin"),
      .init("phone", .phone),
    ],
    .wifi: [
      .init("password", also: ["pass"]), .init("network", .text, also: ["ssid"]),
      .init("security", .text),
    ],
    .wallet: [.phrase, .init("passphrase", isGuarded: true)],
    .ssh: [
      .init("private-key", also: ["key"], isMultiline: true), .init("public-key", .text),
      .init("passphrase"), .init("confirm", .text),
    ],
  ]
}
