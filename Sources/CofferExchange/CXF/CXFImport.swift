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
      let (place, title) = ("item \(index + 1)", item["title"].text)
      let folders = places["\(account["id"].text ?? "") \(item["id"].text ?? "")"] ?? []
      for part in item.partedBySSHKeys {
        try importer.record(place, titled: title) {
          var record = try ImportedRecord(cxf: part, isOwn: json["exporterRpId"].text == exporterID)
          for id in part["credentials"].elements.compactMap({ $0["reference"]["item"].text }) {
            record.add("linked item", titles[id, default: nil] ?? id, kind: .text)
          }
          record.folder = folders.first ?? []
          record.tags += folders.dropFirst().map { $0.joined(separator: "/") }
          return record
        }
      }
    }
  }
}

extension JSON {
  /// The agent serves only SSH items, of one key each. So this is the item, and then one more for
  /// each key that it cannot be.
  fileprivate var partedBySSHKeys: [JSON] {
    let credentials = self["credentials"].elements
    var keys = credentials.filter { $0["type"].text == "ssh-key" }[...]
    var rest = credentials.filter { $0["type"].text != "ssh-key" }
    guard let first = keys.first else { return [self] }
    if ImportedRecord.type(ofCXF: [first] + rest) == .ssh { rest.insert(keys.removeFirst(), at: 0) }
    let title = JSON.string("\(self["title"].text ?? "") (SSH key)".trimmed)
    // Of two members with one key, the first counts.
    return [.object([("credentials", .array(rest))] + members)]
      + keys.map { .object([("credentials", [$0]), ("title", title)] + members) }
  }
}

extension ImportedRecord {
  /// An item has the first type that one of its credentials speaks for.
  private static let cxfTypes: KeyValuePairs<ItemType, String> = [
    .login: "basic-auth passkey generated-password api-key", .card: "credit-card",
    .passport: "passport", .licence: "drivers-license", .wifi: "wifi",
    .identity: "person-name address identity-document", .ssh: "ssh-key", .otp: "totp",
  ]
  /// For each kind of credential, the members that are fields of Coffer's by another name.
  private static let cxfFields = ["api-key key": "password", "note content": "notes"]

  fileprivate static func type(ofCXF credentials: [JSON]) -> ItemType {
    let kinds = credentials.compactMap { $0["type"].text }
    let named = credentials.flatMap { $0["fields"].elements }.first {
      $0["label"].text == typeField
    }
    return ItemType(exported: named?["value"].text)
      ?? cxfTypes.first { words($0.value).contains(where: kinds.contains) }?.key ?? .note
  }

  /// - Parameter isOwn: Whether Coffer wrote it. A field that has the very name of one of the
  ///   type's own is then that one, even if it is hidden.
  fileprivate init(cxf item: JSON, isOwn: Bool) throws {
    guard let credentials = item["credentials"].array else { throw CofferError.notARecord }
    self.init(Self.type(ofCXF: credentials), title: item["title"].text)
    var custom = credentials.flatMap { $0["fields"].elements }.map { [type] field in
      let label = field["label"].text ?? ""
      let isKnown = isOwn && (label == "username" || type.ownField(label) != nil)
      return Labelled(label, field["value"].text, kind: isKnown ? nil : FieldKind(cxf: field))
    }
    (created, modified) = (item["creationAt"].date, item["modifiedAt"].date)
    (tags, isFavorite) = (item["tags"].texts, item["favorite"].isTrue)
    urls =
      item["scope"]["urls"].texts
      + item["scope"]["androidApps"].elements.compactMap {
        $0["bundleId"].text.map { "androidapp://" + $0 }
      }
    if custom.contains(where: { BrowserHiding.isField(named: $0.label) && !$0.value.isEmpty }) {
      urls += custom.filter { $0.label == Self.urlField }.map(\.value)
      custom.removeAll { $0.label == Self.urlField }
    }
    put(credentials.flatMap { read(cxfCredential: $0, beside: &custom) })
    put(custom: custom)
    if credentials.contains(where: { $0["type"].text == "ssh-key" }) { completeSSHKey() }
    // It is mostly a glimpse of a field.
    if let subtitle = item["subtitle"].text, subtitle != title, subtitle != username,
      !holds(subtitle)
    {
      add("subtitle", subtitle)
    }
  }

  /// Takes what needs more than a name, and returns the rest.
  private mutating func read(cxfCredential json: JSON, beside custom: inout [Labelled])
    -> [Labelled]
  {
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
      guard let der = json["privateKey"].text.flatMap([UInt8].init(base64:)) else { break }
      taken.insert("privateKey")
      let pem = PEM.text(ofPrivateKey: der)
      guard var key = try? SSHKey(parsing: Array(pem.utf8)) else {
        set(Self.privateKey, pem)
        break
      }
      key.comment = json["keyComment"].text ?? ""
      set(Self.privateKey, Self.takeFile(of: key, from: &custom) ?? (try? key.file())?.text ?? pem)
      taken.formUnion(["keyType", "keyComment"])
    default: break
    }
    return json.members.filter { !taken.contains($0.key) }.map { key, field in
      let value =
        field["value"].text ?? field.text
        ?? (field.isNull || field["value"].isNull && !field["fieldType"].isNull
          ? nil : field.bytes[...].text)
      // The format shows the numbers of documents, and Coffer masks them.
      let shown = FieldKind(cxf: field).flatMap {
        $0 == .text && key.hasSuffix("Number") ? nil : $0
      }
      return Labelled(
        Self.cxfFields["\(kind) \(key)"] ?? key, label: field["label"].text ?? key.spaced,
        key == "networkSecurityType" ? value.map(CXFNetworkSecurity.name) : value, kind: shown)
    }
  }

  /// The key's own file, with its passphrase still on it, which an export puts in a custom field.
  private static func takeFile(of key: SSHKey, from custom: inout [Labelled]) -> String? {
    let passphrase = custom.first { $0.label == "passphrase" }.map {
      SecretBytes(copying: $0.value.utf8)
    }
    guard let index = custom.firstIndex(where: { $0.label == privateKey }),
      let other = try? SSHKey(parsing: Array(custom[index].value.utf8), passphrase: passphrase),
      other.publicKey == key.publicKey
    else { return nil }
    return custom.remove(at: index).value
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
