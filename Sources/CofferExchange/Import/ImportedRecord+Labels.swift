import CofferCredentials
import CofferModel
import CofferSystem

/// A value of another program's record.
struct Labelled {
  /// What the program calls it, as a ``Swift/String/slug``.
  let key: String
  /// What a person sees it called.
  var label: String
  var value: String
  /// What the program says that it is: `secret` if it hides it, and `text` if it only shows it. Nil
  /// if it does not say.
  let kind: FieldKind?

  init(_ key: String, label: String? = nil, _ value: String?, kind: FieldKind? = nil) {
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
  /// The one in which it keeps the kinds that the program cannot tell apart, as a JSON object.
  static let kindsField = "Coffer kinds"
  /// The one in which it keeps a URL that is not in the program's own place for URLs.
  static let urlField = "Coffer URL"
  /// Follows the name of a field that is not text.
  static let base64Suffix = " (Coffer base64)"

  /// What other programs call the types' own fields.
  private static let synonyms: [ItemType: [String: String]] = [
    .card: inverted([
      "number": "ccnum ccnumber cardnumber",
      "holder": "cardholder cardholdername nameoncard fullname accountholder ccname",
      "code": "cvv cvc securitycode cardsecuritycode verificationnumber cccvc",
      "pin": "pincode ccpin",
      "expiry": "expirydate expirationdate cardexpirationdate ccexpiry",
      "brand": "type cardtype cctype",
    ]),
    .identity: inverted([
      "number": "documentnumber identitynumber", "name": "fullname",
      "phone": "phonenumber tel defphone", "birthday": "birthdate dateofbirth",
      "company": "organization",
    ]),
    .passport: document(number: "passportnumber", name: "fullname"),
    .licence: document(
      number: "licensenumber licencenumber dlnumber licensekey licencekey regcode productkey key",
      name: "fullname regname licensee licensedto"
    ).merging(["licenseclass": "class", "licenceclass": "class"]) { own, _ in own },
    .bank: inverted([
      "number": "accountnumber accountno", "bank": "bankname issuingbank",
      "holder": "owner accountholder nameonaccount fullname", "iban": "ibannumber",
      "swift": "bic swiftcode swiftbic", "routing": "routingnumber routingno sortcode",
      "pin": "pincode telephonepin", "phone": "phonenumber branchphone bankcontactphone",
    ]),
    .wifi: inverted([
      "password": "passphrase wirelesspassword networkpassword wifipassword",
      "network": "ssid networkname",
      "security": "wirelesssecurity securitytype networksecuritytype encryption",
    ]),
    .ssh: inverted(["private-key": "privatekey", "public-key": "publickey"]),
  ]
  private static let nameParts = words(
    "firstname given givenname middlename initial given2 surnameprefix lastname surname surname2")
  private static let streets = words("address address1 street streetaddress")
  private static let addressParts =
    streets
    + words(
      "address2 address3 city citytown state territory stateorprovince zip postalcode zippostalcode ziporpostalcode country countryorregion"
    )

  /// Sets the type's own field that goes by that name, if it is still free, or else adds a custom
  /// one. An otpauth URI becomes the one-time code, if there is none yet.
  ///
  /// - Parameter kind: That of a custom field. One with the very name of an own field is that.
  mutating func put(_ label: String, _ value: String?, kind: FieldKind? = nil) {
    put(Labelled(label, value, kind: type.ownField(label) == nil ? kind : nil))
  }

  /// The same for the fields that a program gives its items. The parts of a name, an address or an
  /// expiry are joined, and days are written as Coffer writes them.
  mutating func put(_ values: [Labelled]) {
    var rest = values.filter { !$0.value.isEmpty }
    func join(_ keys: [String], by separator: String) -> String {
      let shown = rest.filter { $0.kind != .secret }
      rest.removeAll { $0.kind != .secret && keys.contains($0.key) }
      return keys.flatMap { key in shown.filter { $0.key == key } }.map(\.value.trimmed)
        .joined(separator: separator)
    }
    if type.ownField("name") != nil { set("name", join(Self.nameParts, by: " ")) }
    if type == .identity, rest.contains(where: { Self.streets.contains($0.key) }) {
      set("address", join(Self.addressParts, by: ", "))
    } else if type == .card {
      let month = join(["expmonth", "expirationmonth"], by: " ")
      let parts = [
        month.count == 1 ? "0" + month : month, join(["expyear", "expirationyear"], by: " "),
      ]
      set("expiry", parts.filter { !$0.isEmpty }.joined(separator: "/"))
    }
    for var field in rest {
      if (ownField(for: field)?.kind ?? field.kind ?? FieldKind(called: field.label)) == .date {
        field.value = field.value.asDay ?? field.value
      }
      // Coffer has a meaning of its own for that word.
      if field.label.slug == "type" { field.label = type == .bank ? "account type" : "kind" }
      put(field)
    }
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
    if field.label == Self.kindsField, state(kinds: field.value) { return }
    let takesCode = (type == .login || type == .otp || field.key == "hotp") && self["otp"] == nil
    if takesCode, field.value.hasPrefix("otpauth://"),
      let code = try? OneTimeCode(parsing: field.value)
    {
      set(code)
    } else if let own = ownField(for: field) {
      set(own.name, field.value)
    } else if field.key == "username" && username.isEmpty && field.kind != .secret {
      username = field.value
    } else if field.key == "url" && type != .login && field.kind != .secret {
      urls.append(field.value)
    } else {
      add(field.label, field.value, kind: field.kind ?? FieldKind(called: field.label))
    }
  }

  /// The own field that goes by its name and is free, unless what was hidden would then be shown or
  /// searched.
  private func ownField(for field: Labelled) -> FieldSpec? {
    let name = Self.synonyms[type]?[field.key] ?? field.key
    guard let own = type.ownField(name), own != .otp, self[own.name] == nil,
      own.isMasked && own != .notes || field.kind != .secret
    else { return nil }
    return own
  }

  /// Attaches a file, or warns that the export lacks it.
  mutating func attach(_ name: String?, ifThere payload: Payload?) {
    if let payload { return attach(name, payload) }
    add("missing attachment", name, kind: .text)
    warnings.append(
      Message(
        "The attachment '\((name ?? "").utf8.printable)' is not in the export.", remedy: .attachFile
      ))
  }

  private static func document(number: String, name: String) -> [String: String] {
    inverted([
      "number": "documentnumber " + number, "name": name, "birthday": "birthdate dateofbirth",
      "issuer": "issuingauthority authority issuedby",
      "issued": "issuedate issueddate issuedon dateissued dateofissue",
      "expiry": "expires expiration expirydate expirationdate expireson validuntil",
    ])
  }
}

extension ItemType {
  private static let byLabel: [String: ItemType] = inverted([
    .login: "login password", .note: "note securenote", .card: "card creditcard paymentcard",
    .identity: "identity", .passport: "passport", .ssh: "sshkey",
    .licence: """
    licence license driverslicense driverlicense drivinglicense driverslicence drivinglicence
    softwarelicense softwarelicence
    """,
    .bank: "bank bankaccount", .wifi: "wifi wifipassword wificredentials wirelessrouter",
  ])

  /// The type that an export names, if it is one of Coffer's.
  init?(exported name: String?) {
    guard let type = (Self.addable + [.file]).first(where: { $0.rawValue == name }) else {
      return nil
    }
    self = type
  }

  /// The type that another program calls so: `Bank Account`, `Driver's License`, `Wi-Fi Password`.
  init?(called name: String) {
    guard let type = Self.byLabel[name.slug] else { return nil }
    self = type
  }
}

extension String {
  /// The names in a folder's path.
  func folderNames(separator: Character = "/") -> [String] {
    split(separator: separator).map(String.init)
  }
}
