import CofferModel
import CofferSystem

extension ImportFormat {
  /// The JSON of Enpass 6, with its attachments in it.
  static let enpass = ImportFormat("enpass") { file in
    file.outline["items"].elements.contains { item in
      item["template_type"].text != nil || item["category"].text != nil && item["uuid"].text != nil
    }
  } read: { file, importer in
    if file.outline.isNull && csv.recognizes(file) { return try csv.read(file, importer) }
    let json = try file.json()
    guard let items = json["items"].array else { throw CofferError.notThatFormat }
    let folders = FolderPaths(json["folders"].elements, parent: "parent_uuid")
    for (index, item) in items.enumerated() {
      try importer.record("item \(index + 1)", titled: item["title"].text) {
        var record = try ImportedRecord(enpass: item)
        record.place(in: item["folders"].texts.map { folders[$0] })
        return record
      }
    }
    for folder in json["folders"].elements { importer.folder(folders[folder["uuid"].text]) }
  }
}

/// Its type is the same in every language, and its label is not.
private struct EnpassField {
  /// The others, such as `password`, `pin` and `ccNumber`, are secrets.
  private static let kinds: [String: FieldKind] = inverted([
    .text: "text multiline numeric username ccName ccType ccBankname", .email: "email",
    .phone: "phone", .url: "url", .date: "date ccExpiry ccValidfrom",
  ])

  let json: JSON

  var type: String { json["type"].text ?? "text" }
  var label: String { json["label"].text?.trimmed.nonEmpty ?? ImportedRecord.unnamed }
  var value: String { json["value"].text ?? "" }
  var isHidden: Bool { json["sensitive"].isTrue }

  func labelled(in owner: ItemType) -> Labelled {
    let kind = isHidden ? .secret : Self.kinds[type] ?? .secret
    // A day may be written in seconds. Four digits are a year.
    let seconds = type == "date" && value.count != 4 ? Int64(value) : nil
    // They are those of the whole name, and no middle name.
    let name = label.slug == "initial" ? "initials" : label
    return Labelled(
      owner == .card && type.hasPrefix("cc") ? type : name, label: label,
      seconds.map { Instant(seconds: $0).dayBegun } ?? value, kind: kind)
  }
}

extension ImportedRecord {
  /// By an item's template, or else its category.
  private static let enpassTypes: [String: ItemType] = inverted([
    .login: "login password", .card: "creditcard", .note: "note", .licence: "license",
    .identity: "identity misc.identity misc.socialsecurityno misc.contact misc.address",
    .bank: "finance.bankaccount", .passport: "travel.passport", .wifi: "computer.wifi",
  ])

  fileprivate init(enpass item: JSON) throws {
    guard item["category"].text != nil || item["template_type"].text != nil else {
      throw CofferError.notARecord
    }
    let fields = item["fields"].elements.filter { !$0["deleted"].isTrue }.map(EnpassField.init)
    let passwords = fields.indices.filter {
      fields[$0].type == "password" && !fields[$0].value.isEmpty
    }
    let named = [item["template_type"], item["category"]].compactMap {
      Self.enpassTypes[$0.text ?? ""]
    }
    self.init(named.first ?? (passwords.isEmpty ? .note : .login), title: item["title"].text)
    (isFavorite, isTrashed) = (item["favorite"].isTrue, item["trashed"].isTrue)
    tags = item["archived"].isTrue ? ["archived"] : []
    (created, modified) = (item["createdAt"].date, item["updated_at"].date)
    set("notes", item["note"].text)
    // A router has a password of its own beside that of its network.
    let ofNetwork = passwords.first { type == .wifi && fields[$0].label.slug.contains("network") }
    let password = ofNetwork ?? passwords.first ?? fields.firstIndex { $0.type == "password" }
    var taken = Set<Int>()
    if let password, type.ownField("password") != nil {
      read(enpassPassword: fields[password])
      taken.insert(password)
    }
    for kind in type == .login ? ["username", "email"] : ["username"] where username.isEmpty {
      let index = fields.firstIndex { $0.type == kind && !$0.value.isEmpty && !$0.isHidden }
      guard let index else { continue }
      username = fields[index].value
      taken.insert(index)
    }
    let rest = fields.indices.filter { !taken.contains($0) }.map { fields[$0] }
    // A section at a time, so that the addresses of home and work stay apart.
    for section in rest.split(whereSeparator: { $0.type == "section" }) {
      put(section.compactMap { read(enpassField: $0) })
    }
    for file in item["attachments"].elements {
      let bytes = file["data"].text.flatMap([UInt8].init(base64:))
      attach(file["name"].text, ifThere: bytes.map(Payload.init(bytes:)))
    }
  }

  private mutating func read(enpassPassword field: EnpassField) {
    set("password", field.value)
    let history = field.json["history"].elements
    setOldPasswords(
      history.filter { !$0["encrypted"].isTrue }.map {
        ($0["value"].text ?? "", $0["updated_at"].date)
      },
      lastReplaced: field.json["value_updated_at"].date)
    if history.contains(where: { $0["encrypted"].isTrue }) {
      warnings.append(
        "Enpass left some of its earlier passwords encrypted, so those were not imported.")
    }
  }

  /// Takes what needs more than a name, and returns the rest.
  private mutating func read(enpassField field: EnpassField) -> Labelled? {
    guard !field.value.isEmpty else { return nil }
    switch field.type {
    case "totp": setCode(field.value)
    case "url" where !field.isHidden: urls.append(field.value)
    case ".Android#":
      urls.append(field.value.contains("://") ? field.value : "androidapp://" + field.value)
    default: return field.labelled(in: type)
    }
    return nil
  }
}
