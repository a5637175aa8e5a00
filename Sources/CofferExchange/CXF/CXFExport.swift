import CofferCredentials
import CofferCrypto
import CofferModel
import CofferSystem

/// What an export says of its maker.
let exporterID = "coffer.invalid"

extension ExportFormat {
  static let cxf = ExportFormat("cxf", suffix: "json") { exporter in
    let header: JSON = [
      "version": ["major": 1, "minor": 0], "exporterRpId": .string(exporterID),
      "exporterDisplayName": "Coffer", "timestamp": .int(Int(exporter.options.time.seconds)),
    ]
    let account: JSON = ["id": .string(Random.bytes(16).base64URL), "username": "", "email": ""]
    try exporter.write(header.bytes.dropLast() + ", \"accounts\": [".utf8)
    try exporter.write(account.bytes.dropLast() + ", \"items\": [".utf8)
    var tree = FolderTree<JSON>()
    try exporter.each(keeping: [.emptyFolders]) { item in
      guard item.type != .folder else { return tree.insert(nil, at: item.folder + [item.title]) }
      let id = JSON.string(Array(item.item.id.utf8).base64URL)
      var writer = CXFItem(item: item, exporter: exporter)
      try exporter.write(element: writer.json(id: id))
      tree.insert(["item": id], at: item.folder)
    }
    try exporter.write("\n], \"collections\": ".utf8 + collections(in: tree).bytes + "}]}\n".utf8)
  }

  private static func collections(in tree: FolderTree<JSON>) -> JSON {
    .array(
      tree.sortedFolders.map { name, folder in
        [
          "id": .string(Random.bytes(16).base64URL), "title": .string(name),
          "items": .array(folder.members), "subCollections": collections(in: folder),
        ]
      })
  }
}

private struct CXFItem {
  var item: ExportedItem
  let exporter: Exporter
  /// What the credentials could not hold whole.
  var wholes: [JSON] = []

  mutating func json(id: JSON) -> JSON {
    let open = item.item
    // In this order, since each takes its fields.
    let (own, type) = typed()
    let others = [code(), passkey(), credential("note", ["content": field(item.take("notes"))])]
    let username = type == .login ? nil : item.username.map { customField("username", $0, .text) }
    let urls = exporter.urls(of: item, withheldIn: "the field '\(ImportedRecord.urlField)'")
    let custom =
      (item.customFields(as: type) + item.kindsField).map { customField($0, $1, item.kind(of: $0)) }
      + [username].compactMap { $0 } + wholes
      + urls.withheld.map { customField(ImportedRecord.urlField, $0, .text) }
    let fields = credential("custom-fields", ["fields": custom.isEmpty ? .null : .array(custom)])
    return [
      "id": id, "title": .string(item.title), "favorite": .bool(open.isFavorite),
      "creationAt": .int(max(0, Int(open.created.unixTime))),
      "modifiedAt": .int(max(0, Int(open.modified.unixTime))), "tags": JSON(strings: open.tags),
      "scope": ["urls": JSON(strings: urls.offered), "androidApps": []],
      "credentials": .array((own + others + [fields]).compactMap { $0 }),
    ]
  }

  /// The credentials that only this type has, and the type that they will be read as.
  private mutating func typed() -> ([JSON?], ItemType) {
    switch item.type {
    case .login:
      let members: JSON = [
        "username": field(item.username),
        "password": field(item.take("password"), "concealed-string"),
      ]
      return ([credential("basic-auth", members) ?? ["type": "basic-auth"]], .login)
    case .card:
      let expiry = item.takeExpiry().map { "\($0.year)-\($0.month < 10 ? "0" : "")\($0.month)" }
      let members: JSON = [
        "number": field(item.take("number"), "concealed-string"),
        "fullName": field(item.take("holder")), "cardType": field(item.take("brand")),
        "verificationNumber": field(item.take("code"), "concealed-string"),
        "pin": field(item.take("pin"), "concealed-string"),
        "expiryDate": field(expiry, "year-month"),
      ]
      return ([credential("credit-card", members) ?? ["type": "credit-card"]], .card)
    case .identity:
      let document: JSON = [
        "documentNumber": field(item.take("number")), "fullName": field(item.take("name")),
      ]
      let address: JSON = [
        "streetAddress": field(item.take("address")), "tel": field(item.take("phone")),
      ]
      let first = credential("identity-document", document) ?? ["type": "identity-document"]
      return ([first, credential("address", address)], .identity)
    case .passport:
      return (
        document("passport", number: "passportNumber", ["nationality": "nationality"]), .passport
      )
    case .licence:
      return (
        document("drivers-license", number: "licenseNumber", ["licenseClass": "class"]), .licence
      )
    case .wifi:
      let security = item.take("security").map(CXFNetworkSecurity.value)
      let members: JSON = [
        "ssid": field(item.take("network")),
        "networkSecurityType": field(security, "wifi-network-security-type"),
        "passphrase": field(item.take("password"), "concealed-string"),
      ]
      return ([credential("wifi", members) ?? ["type": "wifi"]], .wifi)
    case .ssh:
      return sshKey().map { ([$0], .ssh) } ?? ([], .note)
    default:
      return ([], .note)
    }
  }

  /// A date that names no day stays behind, for a custom field.
  private mutating func document(_ type: String, number: String, _ more: [String: String])
    -> [JSON?]
  {
    let texts = [(number, "number"), ("fullName", "name"), ("issuingAuthority", "issuer")] + more
    let dates = [("birthDate", "birthday"), ("issueDate", "issued"), ("expiryDate", "expiry")]
    var members: JSON.Members = texts.map { ($0, field(item.take($1))) }
    members += dates.map { member, name in (member, field(item.take(name) { $0.asDay }, "date")) }
    return [credential(type, .object(members)) ?? ["type": .string(type)]]
  }

  /// The format has a key as PKCS #8 with no passphrase. The item's own file goes along as a custom
  /// field, unless an import would make the very same of that.
  private mutating func sshKey() -> JSON? {
    guard let file = item[ImportedRecord.privateKey].map({ Array($0.utf8) }) else { return nil }
    let passphrase = item["passphrase"].map { SecretBytes(copying: $0.utf8) }
    guard let key = try? SSHKey(parsing: file, passphrase: passphrase), let der = try? key.pkcs8()
    else {
      exporter.move(
        "SSH keys that Coffer cannot open or convert are written as custom fields", of: item)
      return nil
    }
    if (try? key.file()) == file { _ = item.take(ImportedRecord.privateKey) }
    return credential(
      "ssh-key",
      [
        "keyType": .string(key.publicKey.type), "privateKey": .string(der.withCopy(\.base64URL)),
        "keyComment": JSON(key.comment.nonEmpty),
      ])
  }

  private mutating func code() -> JSON? {
    item.takeTimedCode().flatMap { code in
      credential(
        "totp",
        [
          "secret": .string(code.secret.text), "period": .int(code.period),
          "digits": .int(code.digits),
          "algorithm": .string(
            code.kind == .steam ? "steam" : code.algorithm.rawValue.lowercased()),
          "username": JSON(code.label.account.nonEmpty), "issuer": JSON(code.label.issuer.nonEmpty),
        ])
    }
  }

  private mutating func passkey() -> JSON? {
    guard let passkey = item.takePasskey() else { return nil }
    guard passkey.counter == 0 else {
      exporter.omit("passkeys that count their signatures, which the format forbids", of: item)
      return nil
    }
    exporter.tellIfHidden(passkeyOf: item)
    if passkey.backup != .backedUp {
      exporter.move(
        "The format cannot say that a passkey is not backed up, so its site may refuse it in another program",
        of: item)
      wholes.append(customField(ImportedRecord.passkeyField, passkey.uri, .secret))
    }
    return credential(
      "passkey",
      [
        "credentialId": .string(passkey.credentialID.base64URL),
        "rpId": .string(passkey.relyingParty),
        "username": .string(passkey.userName), "userDisplayName": .string(passkey.displayName),
        "userHandle": .string(passkey.userHandle.base64URL),
        "key": .string(passkey.privateKey.withCopy(\.base64URL)),
        "fido2Extensions": (try? JSON(parsing: Array(passkey.extensions.utf8))) ?? .null,
      ])
  }
}

/// Without its null members, and nil if it has no other.
private func credential(_ type: String, _ members: JSON) -> JSON? {
  let members = members.members.filter { !$0.value.isNull }
  return members.isEmpty ? nil : .object([("type", .string(type))] + members)
}

private func field(_ value: String?, _ type: String = "string") -> JSON {
  value.map { ["fieldType": .string(type), "value": .string($0)] } ?? .null
}

private func customField(_ label: String, _ value: String, _ kind: FieldKind) -> JSON {
  .object(field(value, kind.cxfType(of: value)).members + [("label", .string(label))])
}
