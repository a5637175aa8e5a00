import CofferCodecs
import CofferCredentials
import CofferCrypto
import CofferModel
import CofferSystem

extension ImportFormat {
  /// JSON, with a password or without, and a ZIP archive of JSON and attachments.
  static let bitwarden = ImportFormat("bitwarden") { file in
    let json = file.outline
    return !json["encKeyValidation_DO_NOT_EDIT"].isNull
      || file.entries.contains { $0.name == "data.json" }
      || json["items"].array != nil
        && (json["encrypted"].isTrue || json["items"].elements.contains(where: \.isBitwardenItem)
          || json["items"].elements.isEmpty
            && json["folders"].elements.allSatisfy(\.["items"].isNull)
            && (!json["encrypted"].isNull || !json["folders"].isNull))
  } read: { file, importer in
    if !file.isZip && csv.recognizes(file) { return try csv.read(file, importer) }
    let data = file.entries.filter { $0.name == "data.json" }.min { $0.path.count < $1.path.count }
    var json = try (data.map { try importer.unpack($0, from: file) } ?? file).json()
    if json["encrypted"].isTrue { json = try BitwardenEnvelope(json).open(with: importer) }
    guard let parts = json["items"].array else { throw CofferError.notThatFormat }
    let items = BitwardenParts.join(parts)
    let paths = BitwardenFolder.paths(namedIn: items.map(\.item))
    let groups = (json["folders"].elements + json["collections"].elements).map { group in
      let name = group["name"].text ?? ""
      return (id: group["id"].text ?? "", path: paths[name] ?? name)
    }
    let names = Dictionary(groups.map { ($0.id, $0.path) }) { first, _ in first }
    // An attachment's folder is named after its item's id, or its title.
    var files = Dictionary(grouping: file.entries.filter { $0.path != data?.path }) {
      $0.path.folderNames().dropLast().last ?? ""
    }
    let titles = Dictionary(items.map { ($0.item["name"].text ?? "", 1) }, uniquingKeysWith: +)
    for (index, item) in items {
      let title = item["name"].text
      try importer.record("item \(index + 1)", titled: title) {
        var record = try ImportedRecord(bitwarden: item, folders: names)
        for key in [item["id"].text, titles[record.title] == 1 ? title : nil] {
          for entry in key?.nonEmpty.flatMap({ files.removeValue(forKey: $0) }) ?? [] {
            record.attach(entry.name, try importer.payload(entry, in: file))
          }
        }
        return record
      }
    }
    for entry in files.values.joined().sorted(by: { $0.path < $1.path }) {
      try importer.takeAsFile(entry, from: file)
    }
    for group in groups { importer.folder(group.path.folderNames()) }
  }
}

extension ImportedRecord {
  private static let bitwardenTypes: [Int: ItemType] = [
    1: .login, 3: .card, 4: .identity, 5: .ssh, 6: .bank, 7: .licence, 8: .passport,
  ]

  fileprivate init(bitwarden item: JSON, folders: [String: String]) throws {
    guard item.isBitwardenItem || item["type"].isNull && item["name"].text != nil else {
      throw CofferError.notARecord
    }
    let fields = BitwardenField.all(in: item)
    let type = ItemType(exported: fields.first { $0.name == Self.typeField }?.value)
    self.init(type ?? Self.bitwardenTypes[item["type"].int ?? 1] ?? .note, title: item["name"].text)
    let places = ([item["folderId"]] + item["collectionIds"].elements).compactMap {
      $0.text.flatMap { folders[$0] }
    }
    folder = places.first?.folderNames() ?? []
    tags = places.dropFirst() + (item["archivedDate"].isNull ? [] : ["archived"])
    (isFavorite, isTrashed) = (item["favorite"].isTrue, !item["deletedDate"].isNull)
    (created, modified) = (item["creationDate"].date, item["revisionDate"].date)
    oldPasswords = item["passwordHistory"].elements.map {
      ($0["password"].text ?? "", $0["lastUsedDate"].date)
    }
    set("notes", item["notes"].text)
    let isHidden = fields.contains { BrowserHiding.isField(named: $0.name) && !$0.value.isEmpty }
    read(bitwardenLogin: item["login"], isHidden: isHidden)
    // The card, the identity, the SSH key, and whatever types are added later.
    for (key, part) in item.members where part.isObject && !["login", "secureNote"].contains(key) {
      let values = Labelled.all(in: part, except: ["keyFingerprint"])
      // An export gives an identity its numbers back by these names.
      let keepsNames = key == "identity"
      put(keepsNames ? values : values.map { Labelled($0.key, label: $0.label.spaced, $0.value) })
    }
    for field in fields { read(bitwardenField: field, folder: places.first, isHidden: isHidden) }
    if item["sshKey"].isObject { completeSSHKey() }
    // Both lists have the newest first.
    oldPasswords.reverse()
  }

  /// A title or a folder that was shortened is restored, unless it has been changed since.
  private mutating func read(bitwardenField field: BitwardenField, folder: String?, isHidden: Bool)
  {
    switch field.name {
    case BitwardenField.title where BitwardenLimit.short.shortened(field.value) == title:
      title = field.value
    case BitwardenField.folder where field.value == folder: break
    case BitwardenField.url: urls.append(field.value)
    case let name where name.dropLast() == BitwardenField.url + " ":
      add(url: field.value, match: .string(String(name.suffix(1))), isHidden: isHidden)
    case BitwardenField.tag: tags.append(field.value)
    case let name where name.hasPrefix(BitwardenField.oldPassword):
      let date = String(name.dropFirst(BitwardenField.oldPassword.count))
      oldPasswords.append((field.value, Instant(exported: date)))
    default:
      put(custom: [Labelled(field.name, field.value, kind: field.isHidden ? .secret : .text)])
    }
  }

  /// An export says "never" of each URL of a login that is hidden from browsers. Here its field sees
  /// to that, so they are its URLs again.
  private mutating func add(url: String?, match: JSON, isHidden: Bool) {
    let rule = URLRule(bitwarden: match)
    add(url: url, isHidden && rule == .never ? .host : rule)
  }

  private mutating func read(bitwardenLogin login: JSON, isHidden: Bool) {
    username = login["username"].text ?? ""
    for uri in login["uris"].elements {
      add(url: uri["uri"].text, match: uri["match"], isHidden: isHidden)
    }
    set("password", login["password"].text)
    setCode(login["totp"].text)
    for json in login["fido2Credentials"].elements {
      setPasskey(written: json.bytes[...].text) {
        // An id of 16 bytes is written as a UUID.
        let id = json["credentialId"].text ?? ""
        let uuid = id.count == 36 ? [UInt8](hex: id.utf8.filter { $0 != UInt8(ascii: "-") }) : nil
        var passkey = try Passkey(
          relyingParty: json["rpId"].text,
          credentialID: uuid?.base64 ?? String(id.trimmingPrefix("b64.")),
          userHandle: json["userHandle"].text, key: json["keyValue"].text)
        passkey.relyingPartyName = json["rpName"].text ?? ""
        passkey.userName = json["userName"].text ?? ""
        passkey.displayName = json["userDisplayName"].text ?? ""
        passkey.counter = UInt32(clamping: json["counter"].int ?? 0)
        passkey.isDiscoverable = json["discoverable"].text != "false"
        return passkey
      }
    }
  }
}

extension JSON {
  /// Other programs have lists of named `items` too.
  fileprivate var isBitwardenItem: Bool {
    self["type"].int != nil && self["name"].text != nil
      || ["login", "secureNote", "card", "identity"].contains { self[$0].isObject }
  }
}

/// An export that is protected by a password: AES-256-CBC, and then HMAC-SHA256.
private struct BitwardenEnvelope {
  private let json: JSON

  init(_ json: JSON) throws {
    guard json["passwordProtected"].isTrue else {
      throw CofferError(
        .invalid,
        "It is 'account restricted', so only Bitwarden can open it. Export it as 'password protected'."
      )
    }
    self.json = json
  }

  func open(with importer: Importer) throws -> JSON {
    try importer.withPassword { password in
      let key = try derive(from: password)
      guard try open(json["encKeyValidation_DO_NOT_EDIT"], key: key) != nil else {
        throw CofferError.wrongFilePassword
      }
      guard let plain = try open(json["data"], key: key) else { throw Unauthentic() }
      return try JSON(parsing: plain)
    }
  }

  private func derive(from password: SecretBytes) throws -> SecretBytes {
    let (salt, rounds) = (Array((json["salt"].text ?? "").utf8), json["kdfIterations"].int ?? 0)
    switch json["kdfType"].int ?? 0 {
    case 0: return try ForeignKey.pbkdf2(password, salt: salt, rounds: rounds, hash: .sha256)
    case 1:
      return try ForeignKey.argon2(
        .id, password, salt: sha256(salt),
        kibibytes: Int(UInt32(clamping: json["kdfMemory"].int ?? 0)) << 10, passes: rounds,
        lanes: json["kdfParallelism"].int ?? 0)
    default:
      throw CofferError(
        .invalid, "Its key derivation is neither PBKDF2 nor Argon2id. Export it without a password."
      )
    }
  }

  /// Opens `2.IV|CIPHERTEXT|TAG`. Nil if the tag does not fit.
  private func open(_ sealed: JSON, key: SecretBytes) throws -> [UInt8]? {
    // The first block of HKDF-Expand.
    func subkey(_ purpose: String) -> SecretBytes {
      SecretBytes(copying: CodeHash.sha256.hmac(Array(purpose.utf8) + [1], key: key))
    }
    let text = Array((sealed.text ?? "").utf8)
    let parts = text.dropFirst(2).split(separator: UInt8(ascii: "|")).compactMap {
      [UInt8](base64: $0.text)
    }
    guard text.starts(with: "2.".utf8), parts.count == 3 else { throw Malformed() }
    guard CodeHash.sha256.isValid(parts[2], for: parts[0] + parts[1], key: subkey("mac")) else {
      return nil
    }
    return try ForeignCipher.aes.decrypt(parts[1][...], key: subkey("enc"), iv: parts[0])
  }
}
