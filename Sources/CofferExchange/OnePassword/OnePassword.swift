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
  fileprivate init(onePassword item: JSON, file: (_ id: String) throws -> Payload?) throws {
    let (overview, details) = (item["overview"], item["details"])
    guard overview.isObject || details.isObject else { throw CofferError.notARecord }
    self.init(ItemType(onePassword: item["categoryUuid"].int ?? 1), title: overview["title"].text)
    let sites = overview["urls"].elements
    let main = sites.first { $0["url"].text == overview["url"].text } ?? overview
    for site in [main] + sites.filter({ $0["url"].text != main["url"].text }) {
      add(url: site["url"].text, URLRule(onePassword: site["mode"]))
    }
    tags = overview["tags"].texts + (item["state"].text == "archived" ? ["archived"] : [])
    isFavorite = item["favIndex"].int ?? 0 > 0
    isTrashed = item["trashed"].isTrue || ["trashed", "deleted"].contains(item["state"].text)
    (created, modified) = (item["createdAt"].date, item["updatedAt"].date)
    let fields = OnePasswordField.all(in: details) { field in
      // A value is an object whose one key says what it is.
      let (kind, value) = field["value"].members.first ?? ("", .null)
      return OnePasswordField(id: field["id"].text, title: field["title"].text, kind, value)
    }
    read(onePassword: details, form: details["loginFields"], fields: fields)
    let documents =
      [details["documentAttributes"], item["file"]]
      + details["sections"].elements.flatMap { $0["fields"].elements }
      .flatMap { [$0["value"]["file"], $0["file"]] }
    for document in documents where document.isObject {
      attach(document["fileName"].text, ifThere: try document["documentId"].text.flatMap(file))
    }
  }
}
