import CofferCodecs
import CofferCredentials
import CofferCrypto
import CofferKit
import CofferSystem

extension ImportFormat {
  /// A ZIP archive, or the `data.json` or `data.pgp` in it.
  static let protonPass: ImportFormat = ImportFormat("proton-pass") { file in
    file.entries.contains { $0.path.hasSuffix("Proton Pass/data.json") || $0.name == "data.pgp" }
      || file.outline["vaults"].isObject || file.start.starts(with: GnuPG.armor.utf8)
  } read: { file, importer in
    if !file.isZip && csv.recognizes(file) { return try csv.read(file, importer) }
    let entry = file.entries.filter { $0.name == "data.json" || $0.name == "data.pgp" }
      .min { $0.path.count < $1.path.count }
    var data = try entry.map { try importer.unpack($0, from: file) } ?? file
    if data.start.starts(with: GnuPG.armor.utf8) {
      data = ImportFile(name: data.name, bytes: try GnuPG(for: importer).decrypt(data.bytes))
      // The first encrypted exports were a whole archive.
      if data.isZip, !file.isZip { return try protonPass.read(data, importer) }
    }
    guard case .object(let vaults) = try data.json()["vaults"] else {
      throw CofferError.notThatFormat
    }
    let files = Dictionary(file.entries.map { ($0.name, $0) }) { first, _ in first }
    var unclaimed = Set(file.entries.map(\.path)).subtracting([entry?.path ?? ""])
    let items = vaults.flatMap { _, vault in vault["items"].elements.map { (vault["name"], $0) } }
    for (index, (vault, item)) in items.enumerated() {
      try importer.record("item \(index + 1)", titled: item["data"]["metadata"]["name"].text) {
        var record = try ImportedRecord(proton: item)
        record.folder = [vault.text ?? ""]
        for name in item["files"].texts {
          record.attach(
            name, ifThere: try files[name].map { try importer.unpack($0, from: file).bytes })
          unclaimed.remove(files[name]?.path ?? "")
        }
        return record
      }
    }
    for entry in file.entries where unclaimed.contains(entry.path) {
      try importer.stray(entry, from: file)
    }
  }
}

extension ImportedRecord {
  private static let protonTypes: [String: ItemType] = [
    "login": .login, "alias": .login, "wifi": .login, "creditCard": .card, "identity": .identity,
    "sshKey": .ssh,
  ]

  fileprivate init(proton item: JSON) throws {
    let data = item["data"]
    guard data.isObject else { throw CofferError.notARecord }
    self.init(
      Self.protonTypes[data["type"].text ?? ""] ?? .note, title: data["metadata"]["name"].text)
    (isFavorite, isTrashed) = (item["pinned"].isTrue, item["state"].int == 2)
    (created, modified) = (item["createTime"].date, item["modifyTime"].date)
    set("notes", data["metadata"]["note"].text)
    read(protonContent: data["content"])
    setUsername(item["aliasEmail"].text, called: "alias")
    read(protonFields: data["extraFields"])
    urls += data["platformSpecific"]["android"]["allowedApps"].elements.compactMap {
      $0["packageName"].text.map { "androidapp://" + $0 }
    }
  }

  /// What an item's type gives it. Proton's CSV has the same in its notes.
  mutating func read(protonContent content: JSON) {
    var rest: [Labelled] = []
    setUsername(content["itemUsername"].text)
    for (key, value) in content.members {
      switch key {
      case "itemUsername", "cardType": break
      case "itemEmail": setUsername(value.text, called: "email")
      case "note": set("notes", value.text)
      case "totpUri": setCode(value.text)
      case "urls": if content["autofillUrls"].elements.isEmpty { read(protonURLs: value) }
      case "autofillUrls": read(protonURLs: value)
      case "passkeys":
        for json in value.elements {
          setPasskey(written: json.bytes[...].text) { try Passkey(proton: json) }
        }
      default:
        if value.array == nil {
          rest.append(Labelled(key, value.text))
        } else {
          read(protonFields: value)
        }
      }
    }
    put(rest)
  }

  /// Each is a text, or an object that has a rule too.
  mutating func read(protonURLs list: JSON) {
    for each in list.elements {
      add(url: each.text ?? each["url"].text, URLRule(proton: each["mode"]))
    }
  }

  /// Custom fields, or sections of them.
  private mutating func read(protonFields fields: JSON) {
    for field in fields.elements {
      read(protonFields: field["sectionFields"])
      setCode(field["data"]["totpUri"].text)
      add(
        field["fieldName"].text,
        field["data"]["content"].text ?? field["data"]["timestamp"].text ?? field.text)
    }
  }
}

extension Passkey {
  /// PKCS #8 for a key on P-256, up to its scalar, and between that and its point.
  private static let keyFrame = [
    "308187020100301306072a8648ce3d020106082a8648ce3d030107046d306b0201010420", "a14403420004",
  ].map { [UInt8](hex: $0.utf8) ?? [] }

  /// Its content is MessagePack inside MessagePack, with the key's parameters as COSE numbers them.
  fileprivate init(proton json: JSON) throws {
    func bytes(_ list: JSON) -> [UInt8] {
      list.elements.compactMap { $0.int.flatMap(UInt8.init(exactly:)) }
    }
    guard let packed = json["content"].text.flatMap([UInt8].init(base64:)),
      let content = try? JSON(messagePack: bytes(JSON(messagePack: packed)["c"]))
    else { throw PasskeyError.damaged("content") }
    let parts = [-4, -2, -3].map { label in
      let pair = content["key"]["par"].elements.first { $0.elements.first?["c"].int == label }
      return bytes(pair?.elements.last?["c"] ?? .null)
    }
    try self.init(
      relyingParty: content["rid"].text ?? "", credentialID: bytes(content["cid"]),
      userHandle: bytes(content["uhd"]),
      privateKey: SecretBytes(
        copying: [Self.keyFrame[0], parts[0], Self.keyFrame[1], parts[1], parts[2]].flatMap { $0 }))
    counter = UInt32(clamping: content["cnt"].int ?? 0)
    relyingPartyName = json["rpName"].text ?? ""
    (userName, displayName) = (json["userName"].text ?? "", json["userDisplayName"].text ?? "")
    let secrets = content["ext"]["hmac_secret"]
    guard secrets.isObject else { return }
    let hmac: JSON = [
      "algorithm": "hmac-sha256", "credWithUV": .string(bytes(secrets["cred_with_uv"]).base64URL),
      "credWithoutUV": .string(bytes(secrets["cred_without_uv"]).base64URL),
    ]
    extensions = (["hmacCredentials": hmac] as JSON).bytes[...].text
  }
}
