import CofferCodecs
import CofferCredentials
import CofferCrypto
import CofferModel
import CofferSystem

extension ImportFormat {
  /// The FIDO Alliance's Credential Exchange Format: a whole document, or one account.
  static let cxf = ImportFormat("cxf") { file in
    let json = file.outline
    return !json["exporterRpId"].isNull
      || (json["accounts"].array ?? [json]).contains { account in
        account["items"].elements.contains { $0["credentials"].array != nil }
      }
  } read: { file, importer in
    let json = try file.json()
    let accounts = json["accounts"].array ?? [json]
    guard accounts.allSatisfy({ $0["items"].array != nil }) else { throw CofferError.notThatFormat }
    var places: [String: [[String]]] = [:]
    func gather(_ collections: JSON, of account: JSON, in folder: [String]) {
      for collection in collections.elements {
        let names = folder + [collection["title"].text ?? ""]
        importer.folder(names)
        for link in collection["items"].elements {
          let owner = link["account"].text ?? account["id"].text ?? ""
          places["\(owner) \(link["item"].text ?? "")", default: []].append(names)
        }
        gather(collection["subCollections"], of: account, in: names)
      }
    }
    for account in accounts { gather(account["collections"], of: account, in: []) }
    let items = accounts.flatMap { account in account["items"].elements.map { (account, $0) } }
    let titles = Dictionary(items.map { ($1["id"].text ?? "", $1["title"].text) }) { first, _ in
      first
    }
    for (index, (account, item)) in items.enumerated() {
      try importer.record("item \(index + 1)", titled: item["title"].text) {
        var record = try ImportedRecord(cxf: item)
        let folders = places["\(account["id"].text ?? "") \(item["id"].text ?? "")"] ?? []
        for id in item["credentials"].elements.compactMap({ $0["reference"]["item"].text }) {
          record.add("linked item", titles[id, default: nil] ?? id)
        }
        record.folder = folders.first ?? []
        record.tags += folders.dropFirst().map { $0.joined(separator: "/") }
        return record
      }
    }
  }
}

extension ImportedRecord {
  /// An item has the first type that one of its credentials speaks for.
  private static let cxfTypes: KeyValuePairs<ItemType, String> = [
    .login: "basic-auth passkey generated-password api-key wifi", .card: "credit-card",
    .identity: "person-name address passport drivers-license identity-document", .ssh: "ssh-key",
    .otp: "totp",
  ]
  /// For each kind of credential, the members that are fields of Coffer's by another name.
  private static let cxfFields = [
    "api-key key": "password", "wifi passphrase": "password", "note content": "notes",
    "passport passportNumber": "number", "drivers-license licenseNumber": "number",
  ]

  fileprivate init(cxf item: JSON) throws {
    guard let credentials = item["credentials"].array else { throw CofferError.notARecord }
    let kinds = credentials.compactMap { $0["type"].text }
    let custom = credentials.flatMap { $0["fields"].elements }.map {
      Labelled($0["label"].text ?? "", $0["value"].text)
    }
    self.init(
      ItemType(exported: custom.first { $0.label == Self.typeField }?.value)
        ?? Self.cxfTypes.first { words($0.value).contains(where: kinds.contains) }?.key ?? .note,
      title: item["title"].text)
    (created, modified) = (item["creationAt"].date, item["modifiedAt"].date)
    (tags, isFavorite) = (item["tags"].texts, item["favorite"].isTrue)
    urls =
      item["scope"]["urls"].texts
      + item["scope"]["androidApps"].elements.compactMap {
        $0["bundleId"].text.map { "androidapp://" + $0 }
      }
    put(credentials.flatMap { read(cxfCredential: $0) })
    put(custom: custom)
    // It is mostly a glimpse of a field.
    if let subtitle = item["subtitle"].text, subtitle != title, subtitle != username,
      !holds(subtitle)
    {
      add("subtitle", subtitle)
    }
  }

  /// Takes what needs more than a name, and returns the rest.
  private mutating func read(cxfCredential json: JSON) -> [Labelled] {
    let kind = json["type"].text ?? ""
    var taken: Set = ["type", "id", "extensions"]
    switch kind {
    case "custom-fields", "item-reference": return []
    case "file":
      attach(json["name"].text, ifThere: nil)
      return []
    case "totp":
      setCode(written: json.bytes[...].text) {
        let isSteam = json["algorithm"].text == "steam"
        return try OneTimeCode(
          kind: isSteam ? "steam" : nil, secret: json["secret"].text ?? "",
          algorithm: isSteam ? nil : json["algorithm"].text, digits: json["digits"].text,
          period: json["period"].text,
          label: AccountLabel(
            issuer: json["issuer"].text ?? "", account: json["username"].text ?? ""))
      }
      return []
    case "passkey":
      setPasskey(written: json.bytes[...].text) { try Passkey(cxf: json) }
      return []
    case "ssh-key":
      guard let key = json["privateKey"].text.flatMap([UInt8].init(base64:)) else { break }
      let pem = PEM.text(ofPrivateKey: key)
      var parsed = try? SSHKey(parsing: Array(pem.utf8))
      parsed?.comment = json["keyComment"].text ?? ""
      set("private-key", pem)
      set("public-key", parsed?.authorizedKey)
      taken.formUnion(parsed == nil ? ["privateKey"] : ["privateKey", "keyType", "keyComment"])
    default: break
    }
    return json.members.filter { !taken.contains($0.key) }.map { key, field in
      let value =
        field["value"].text ?? field.text
        ?? (field.isNull || field["value"].isNull && !field["fieldType"].isNull
          ? nil : field.bytes[...].text)
      return Labelled(Self.cxfFields["\(kind) \(key)"] ?? key, label: field["label"].text, value)
    }
  }
}

extension Passkey {
  fileprivate init(cxf json: JSON) throws {
    try self.init(
      relyingParty: json["rpId"].text, credentialID: json["credentialId"].text,
      userHandle: json["userHandle"].text, key: json["key"].text)
    userName = json["username"].text ?? json["userName"].text ?? ""
    displayName = json["userDisplayName"].text ?? ""
    if !json["fido2Extensions"].members.isEmpty {
      extensions = json["fido2Extensions"].bytes[...].text
    }
  }
}
