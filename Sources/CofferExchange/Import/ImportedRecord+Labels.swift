import CofferCredentials
import CofferModel
import CofferSystem

/// A value of another program's record.
struct Labelled {
  /// What the program calls it, as a ``Swift/String/slug``.
  let key: String
  /// What a person sees it called.
  let label: String
  let value: String
  /// What it is if it becomes a custom field.
  let kind: FieldKind

  init(_ key: String, label: String? = nil, _ value: String?, kind: FieldKind = .secret) {
    self.kind = kind
    self.key = key.slug
    self.label = label?.trimmed.nonEmpty ?? key
    self.value = value ?? ""
  }

  /// The members of an object, under the keys that lead to them.
  static func all(in json: JSON, except known: Set<String> = []) -> [Labelled] {
    json.members.filter { !known.contains($0.key) }.flatMap { key, value in
      value.isObject
        ? all(in: value)
        : (value.array ?? [value]).map {
          Labelled(key, $0.text ?? ($0.isNull ? nil : $0.bytes[...].text))
        }
    }
  }
}

/// Finding Coffer's fields by what other programs call them.
extension ImportedRecord {
  /// The custom field in which an export keeps a type that the other program does not have.
  static let typeField = "Coffer type"
  /// The one in which it keeps a passkey that the other program cannot hold whole.
  static let passkeyField = "Coffer passkey"
  /// Follows the name of a field that is not text.
  static let base64Suffix = " (Coffer base64)"

  private static let synonyms: [ItemType: [String: String]] = [
    .card: table([
      "number": "ccnum ccnumber cardnumber",
      "holder": "cardholder cardholdername nameoncard fullname accountholder",
      "code": "cvv cvc securitycode verificationnumber",
      "expiry": "expirydate expirationdate", "brand": "type cardtype",
    ]),
    .identity: table([
      "number": "documentnumber", "name": "fullname", "phone": "phonenumber tel defphone",
      "birthday": "birthdate dateofbirth", "company": "organization",
    ]),
    .ssh: table(["private-key": "privatekey", "public-key": "publickey"]),
  ]
  private static let nameParts = words(
    "firstname given middlename initial given2 surnameprefix lastname surname surname2")
  private static let streets = words("address address1 street streetaddress")
  private static let addressParts =
    streets
    + words(
      "address2 address3 city citytown state territory stateorprovince zip postalcode zippostalcode ziporpostalcode country countryorregion"
    )

  /// Sets the type's own field that goes by that name, if it is still free, or else adds a custom
  /// one. An otpauth URI becomes the one-time code, if there is none yet.
  mutating func put(_ label: String, _ value: String?) { put(Labelled(label, value)) }

  /// The same for several, of which the parts of a name, an address or an expiry are joined.
  mutating func put(_ values: [Labelled]) {
    var rest = values.filter { !$0.value.isEmpty }
    func join(_ keys: [String], by separator: String) -> String {
      defer { rest.removeAll { keys.contains($0.key) } }
      return keys.flatMap { key in rest.filter { $0.key == key } }.map(\.value.trimmed)
        .joined(separator: separator)
    }
    if type == .identity {
      set("name", join(Self.nameParts, by: " "))
      if rest.contains(where: { Self.streets.contains($0.key) }) {
        set("address", join(Self.addressParts, by: ", "))
      }
    } else if type == .card {
      let month = join(["expmonth", "expirationmonth"], by: " ")
      let parts = [
        month.count == 1 ? "0" + month : month, join(["expyear", "expirationyear"], by: " "),
      ]
      set("expiry", parts.filter { !$0.isEmpty }.joined(separator: "/"))
    }
    for value in rest { put(value) }
  }

  /// The same for fields that a person named, of which none are joined.
  mutating func put(custom values: [Labelled]) {
    for value in values where value.label != Self.typeField && !value.value.isEmpty { put(value) }
  }

  private mutating func put(_ field: Labelled) {
    if field.label == Self.passkeyField, let whole = try? Passkey(parsing: field.value),
      restore(whole)
    {
      return
    }
    let own = Self.synonyms[type]?[field.key] ?? field.key
    let takesCode = (type == .login || type == .otp || field.key == "hotp") && self["otp"] == nil
    if takesCode, field.value.hasPrefix("otpauth://"),
      let code = try? OneTimeCode(parsing: field.value)
    {
      set(code)
    } else if own != "otp", self[own] == nil, type.fields.contains(where: { $0.name == own }) {
      set(own, field.value)
    } else if field.key == "username" && username.isEmpty {
      username = field.value
    } else if field.key == "url" && type != .login {
      urls.append(field.value)
    } else {
      add(field.label, field.value, kind: field.kind)
    }
  }

  /// Attaches a file, or warns that the export lacks it.
  mutating func attach(_ name: String?, ifThere payload: Payload?) {
    if let payload { return attach(name, payload) }
    add("missing attachment", name)
    warnings.append(
      Message(
        "The attachment '\((name ?? "").utf8.printable)' is not in the export.", remedy: .attachFile
      ))
  }

  private static func table(_ synonyms: [String: String]) -> [String: String] {
    Dictionary(
      uniqueKeysWithValues: synonyms.flatMap { field, list in words(list).map { ($0, field) } })
  }
}

func words(_ list: String) -> [String] { list.split(separator: " ").map(String.init) }

extension ItemType {
  /// The type that an export names, if it is one of Coffer's.
  init?(exported name: String?) {
    guard let type = (Self.addable + [.file]).first(where: { $0.rawValue == name }) else {
      return nil
    }
    self = type
  }
}

extension String {
  /// Its letters and digits, in lower case, so that `Login Name` and `login_name` are the same.
  var slug: String { lowercased().filter { $0.isLetter || $0.isNumber } }

  /// The names in a folder's path.
  func folderNames(separator: Character = "/") -> [String] {
    split(separator: separator).map(String.init)
  }
}
