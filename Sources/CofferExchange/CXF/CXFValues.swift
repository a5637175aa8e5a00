import CofferModel
import CofferSystem

extension FieldKind {
  /// What a field's `fieldType` says. Nil if it has none that is known.
  init?(cxf field: JSON) {
    switch field["fieldType"].text {
    case "concealed-string": self = .secret
    case "email": self = .email
    case "date", "year-month": self = .date
    case "string", "number", "boolean", "country-code", "subdivision-code",
      "wifi-network-security-type":
      self = .text
    default: return nil
    }
  }

  /// The `fieldType` for a value of this kind. Readers refuse a date that is not in their form.
  func cxfType(of value: String) -> String {
    switch self {
    case .secret: "concealed-string"
    case .email: "email"
    case .date where value.asDay == value: "date"
    case .date where (value + "-01").asDay == value + "-01": "year-month"
    case .text, .phone, .url, .date: "string"
    }
  }
}

/// The format's values for how a network is secured, and what people call those. It allows others.
enum CXFNetworkSecurity {
  private static let names = [
    "unsecured": "None", "wep": "WEP", "wpa-personal": "WPA", "wpa2-personal": "WPA2",
    "wpa3-personal": "WPA3",
  ]

  static func name(of value: String) -> String { names[value] ?? value }

  static func value(of name: String) -> String {
    names.first { [$0.key.slug, $0.value.slug].contains(name.slug) }?.key ?? name
  }
}
