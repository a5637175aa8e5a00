import CofferCodecs
import CofferModel
import CofferSystem

extension ImportFormat {
  /// A 1PUX archive, or the `export.data` in it.
  static let onePassword = ImportFormat("1password") { file in
    file.entries.contains { $0.name == "export.data" }
      || file.outline["accounts"].elements.contains { $0["vaults"].array != nil }
  } read: { file, importer in
    if !file.isZip && csv.recognizes(file) { return try csv.read(file, importer) }
    let data = file.entries.first { $0.name == "export.data" }
    let json = try (data.map { try importer.unpack($0, from: file) } ?? file).json()
    guard let accounts = json["accounts"].array else { throw CofferError.notThatFormat }
    // A document's file is named by its id, two underscores and its own name.
    let files = Dictionary(file.entries.map { (String($0.name.prefix { $0 != "_" }), $0) }) {
      a, _ in a
    }
    var count = 0
    for account in accounts {
      let top = accounts.count > 1 ? [account["attrs"]["accountName"].text ?? ""] : []
      for vault in account["vaults"].elements {
        for wrapped in vault["items"].elements {
          // The first exports had each item inside another object.
          let item = wrapped["item"].isObject ? wrapped["item"] : wrapped
          count += 1
          try importer.record("item \(count)", titled: item["overview"]["title"].text) {
            var record = try ImportedRecord(onePassword: item) { id in
              try files[id].map { try importer.payload($0, in: file) }
            }
            record.folder = top + [vault["attrs"]["name"].text ?? ""]
            return record
          }
        }
      }
    }
  }
}

extension ImportedRecord {
  /// Besides logins, the passwords, databases, routers, servers and mail accounts have a password.
  private static let categories: [Int: ItemType] = [
    1: .login, 2: .card, 4: .identity, 5: .login, 102: .login, 103: .identity, 106: .identity,
    108: .identity, 109: .login, 110: .login, 111: .login, 112: .login, 114: .ssh,
  ]
  private static let fieldIDs = [
    "credential": "password", "pop_password": "password", "pop_username": "username",
  ]

  fileprivate init(onePassword item: JSON, file: (_ id: String) throws -> Payload?) throws {
    let (overview, details) = (item["overview"], item["details"])
    guard overview.isObject || details.isObject else { throw CofferError.notARecord }
    self.init(
      Self.categories[item["categoryUuid"].int ?? 1] ?? .note, title: overview["title"].text)
    let sites = overview["urls"].elements
    let main = sites.first { $0["url"].text == overview["url"].text } ?? overview
    for site in [main] + sites.filter({ $0["url"].text != main["url"].text }) {
      add(url: site["url"].text, URLRule(onePassword: site["mode"]))
    }
    tags = overview["tags"].texts + (item["state"].text == "archived" ? ["archived"] : [])
    isFavorite = item["favIndex"].int ?? 0 > 0
    isTrashed = item["trashed"].isTrue || ["trashed", "deleted"].contains(item["state"].text)
    (created, modified) = (item["createdAt"].date, item["updatedAt"].date)
    oldPasswords = details["passwordHistory"].elements.map {
      ($0["value"].text ?? "", $0["time"].date)
    }
    set("password", details["password"].text)
    set("notes", details["notesPlain"].text)
    for field in details["loginFields"].elements {
      switch field["designation"].text {
      case "username": setUsername(field["value"].text)
      case "password": set("password", field["value"].text)
      default: add(field["name"].text?.nonEmpty ?? field["id"].text, field["value"].text)
      }
    }
    let fields = details["sections"].elements.flatMap { $0["fields"].elements }
    put(fields.flatMap { read(onePasswordField: $0) })
    let documents =
      [details["documentAttributes"], item["file"]]
      + fields.flatMap { [$0["value"]["file"], $0["file"]] }
    for document in documents where document.isObject {
      attach(document["fileName"].text, ifThere: try document["documentId"].text.flatMap(file))
    }
  }

  /// Takes what needs more than a name, and returns the rest. A value is an object whose one key
  /// says what it is.
  private mutating func read(onePasswordField field: JSON) -> [Labelled] {
    guard let (kind, value) = field["value"].members.first else { return [] }
    var text = value.text
    switch kind {
    case "file": return []
    case "totp":
      setCode(text)
      return []
    case "sshKey":
      set("private-key", value["metadata"]["privateKey"].text ?? value["privateKey"].text)
      set("public-key", value["metadata"]["publicKey"].text)
      return []
    case "email": text = text ?? value["email_address"].text
    case "date": text = value.int.map { String(Instant(seconds: Int64($0)).rfc3339.prefix(10)) }
    case "monthYear": text = text.map { $0.count == 6 ? "\($0.suffix(2))/\($0.prefix(4))" : $0 }
    case "address":
      let parts = ["street", "city", "state", "zip", "country"].compactMap {
        value[$0].text?.nonEmpty
      }
      text = parts.joined(separator: ", ")
    default:
      if value.isObject { text = Labelled.all(in: value).map(\.value).joined(separator: "\n") }
    }
    let id = field["id"].text ?? ""
    return [Labelled(Self.fieldIDs[id] ?? id, label: field["title"].text, text)]
  }
}
