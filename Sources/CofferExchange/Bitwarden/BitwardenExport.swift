import CofferCredentials
import CofferCrypto
import CofferKit
import CofferSystem

extension ExportFormat {
  static let bitwarden = ExportFormat("bitwarden", suffix: "json") { exporter in
    var folders: Set<String> = []
    try exporter.write(#"{"encrypted": false, "items": ["#)
    try exporter.each(keeping: [.history, .emptyFolders]) { item in
      let names = item.type == .folder ? item.folder + [item.title] : item.folder
      if names.contains(where: { $0.contains("/") }) {
        exporter.omit("slashes in folders' names, which split them", of: item)
      }
      // Bitwarden nests a folder only if the one above it is listed too.
      for end in names.indices { folders.insert(names[...end].joined(separator: "/")) }
      guard item.type != .folder else { return }
      var cipher = BitwardenCipher(item: item, exporter: exporter)
      try exporter.write(element: cipher.json())
    }
    let list = folders.sorted().map { ["id": id(of: $0), "name": .string($0)] as JSON }
    try exporter.write("\n], \"folders\": ".utf8 + JSON.array(list).bytes + "}\n".utf8)
  }
}

/// An item as Bitwarden has it.
private struct BitwardenCipher {
  var item: ExportedItem
  let exporter: Exporter

  mutating func json() -> JSON {
    let (open, history) = (item.item, passwordHistory)
    if !open.tags.isEmpty { exporter.omit("tags", of: item) }
    let (type, number, key, part) = body()
    let notes = item.take("notes")
    var fields = item.customFields(as: type)
    if type != .login {
      fields += (item.username.map { [("username", $0)] } ?? []) + open.urls.map { ("url", $0) }
    }
    let custom = fields.map { name, value -> JSON in
      let isHidden = name != ImportedRecord.typeField && open.type.kind(of: name).isMasked
      return ["name": .string(name), "value": .string(value), "type": isHidden ? 1 : 0]
    }
    return [
      "id": id(of: open.id), "type": .int(number), "name": .string(item.title),
      "folderId": item.folder.isEmpty ? .null : id(of: item.folder.joined(separator: "/")),
      "notes": JSON(notes), "favorite": .bool(open.isFavorite), "reprompt": 0, key: part,
      "fields": .array(custom), "passwordHistory": .array(history),
      "creationDate": "\(open.created)", "revisionDate": "\(open.modified)",
    ]
  }

  private mutating func body() -> (ItemType, number: Int, key: String, JSON) {
    switch item.type {
    case .login, .otp: return (.login, 1, "login", login())
    case .card: return (.card, 3, "card", card())
    case .identity: return (.identity, 4, "identity", identity())
    default:
      guard item.type == .ssh, let key = sshKey() else {
        return (.note, 2, "secureNote", ["type": 0])
      }
      return (.ssh, 5, "sshKey", key)
    }
  }

  /// Newest first.
  private var passwordHistory: [JSON] {
    let changes = zip(item.history, (item.history + [item]).dropFirst())
    if changes.contains(where: { !$1.differsOnlyInPassword(from: $0) }) {
      exporter.omit("history, but for old passwords", of: item)
    }
    return changes.reversed().compactMap { old, new in
      guard let password = old["password"], password != new["password"] else { return nil }
      return ["password": .string(password), "lastUsedDate": "\(new.item.modified)"]
    }
  }

  private mutating func login() -> JSON {
    let code = item.takeTimedCode().map { $0.kind == .steam ? "steam://\($0.secret.text)" : $0.uri }
    return [
      "username": JSON(item.username), "password": JSON(item.take("password")), "totp": JSON(code),
      "uris": .array(item.item.urls.map { ["match": .null, "uri": .string($0)] }),
      "fido2Credentials": .array(passkey().map { [$0] } ?? []),
    ]
  }

  private mutating func passkey() -> JSON? {
    guard let passkey = item.takePasskey() else { return nil }
    guard case .ecdsa(.p256, _) = try? passkey.signingKey().publicKey else {
      exporter.omit("passkeys other than ES256, which Bitwarden cannot use", of: item)
      return nil
    }
    if !passkey.extensions.isEmpty { exporter.omit("passkeys' extensions", of: item) }
    let id = passkey.credentialID
    return [
      "credentialId": id.count == 16 ? uuid(id) : "b64.\(id.base64URL)", "keyType": "public-key",
      "keyAlgorithm": "ECDSA", "keyCurve": "P-256",
      "keyValue": .string(passkey.privateKey.withCopy(\.base64URL)),
      "rpId": .string(passkey.relyingParty), "rpName": .string(passkey.relyingPartyName),
      "userHandle": .string(passkey.userHandle.base64URL), "userName": .string(passkey.userName),
      "userDisplayName": .string(passkey.displayName), "counter": "\(passkey.counter)",
      "discoverable": "\(passkey.isDiscoverable)", "creationDate": "\(item.item.created)",
    ]
  }

  private mutating func card() -> JSON {
    let expiry = item.takeExpiry()
    return [
      "cardholderName": JSON(item.take("holder")), "brand": JSON(item.take("brand")),
      "number": JSON(item.take("number")), "code": JSON(item.take("code")),
      "expMonth": JSON(expiry.map { "\($0.month)" }), "expYear": JSON(expiry.map { "\($0.year)" }),
    ]
  }

  private mutating func identity() -> JSON {
    let name = item.take("name")?.split(separator: " ") ?? []
    let (first, last) = name.count > 1 ? (name.dropLast(), name.last) : (name[...], nil)
    let same = ["email", "phone", "company", "title", "ssn", "passportNumber", "licenseNumber"]
    return .object(
      [
        ("firstName", .string(first.joined(separator: " "))),
        ("lastName", JSON(last.map(String.init))),
        ("address1", JSON(item.take("address"))),
      ] + same.map { ($0, JSON(item.take($0))) })
  }

  /// Bitwarden takes a key only with its public half and its fingerprint.
  private mutating func sshKey() -> JSON? {
    let derived = item["private-key"].flatMap { try? SSHKey(parsing: Array($0.utf8)).authorizedKey }
    guard item["private-key"] != nil, let line = item["public-key"] ?? derived,
      let blob = words(line).dropFirst().first.flatMap([UInt8].init(base64:))
    else { return nil }
    _ = item.take("public-key")
    return [
      "privateKey": JSON(item.take("private-key")), "publicKey": .string(line),
      "keyFingerprint": .string(SSHPublicKey.fingerprint(of: blob)),
    ]
  }
}

extension ExportedItem {
  fileprivate func differsOnlyInPassword(from other: ExportedItem) -> Bool {
    func rest(_ version: ExportedItem) -> [String] {
      [version.title, version.username ?? ""] + version.item.urls
        + version.fields.filter { $0.name != "password" }.flatMap { [$0.name, $0.value] }
    }
    return rest(self) == rest(other)
  }
}

private func id(of name: String) -> JSON { uuid(sha256(Array(name.utf8))) }

private func uuid(_ bytes: [UInt8]) -> JSON {
  .string([0..<4, 4..<6, 6..<8, 8..<10, 10..<16].map { bytes[$0].hex }.joined(separator: "-"))
}
