import CofferCodecs
import CofferModel
import CofferSystem

extension ImportFormat {
  /// The XML of KeePassX 0.4.
  static let keepassX = ImportFormat("keepassx-xml") { file in
    file.xmlRoot == "database"
      && ["KEEPASSX_DATABASE", "<group"].contains { Array(file.start).includes(Array($0.utf8)) }
  } read: { file, importer in
    let root = try XMLElement.parse(ByteStream(file.text()[...]), lineBreak: "br")
    guard root.name == "database" else { throw CofferError.notThatFormat }
    var count = 0
    func read(_ group: XMLElement, as folder: [String]) throws {
      // There it keeps a copy of an entry before each change, and of each that is deleted.
      let isBackup = folder.first == "Backup"
      if !isBackup { importer.folder(folder) }
      for entry in group.all("entry") {
        count += 1
        try importer.record("entry \(count)", titled: entry["title"].text) {
          var record = ImportedRecord(keePassX: entry)
          (record.folder, record.isTrashed) = (folder, isBackup)
          return record
        }
      }
      for child in group.all("group") { try read(child, as: folder + [child["title"].text]) }
    }
    try read(root, as: [])
  }
}

extension ImportedRecord {
  fileprivate init(keePassX entry: XMLElement) {
    self.init(title: entry["title"].text)
    (username, urls) = (entry["username"].text, [entry["url"].text])
    set("password", entry["password"].text)
    set("notes", entry["comment"].text)
    created = Instant(exported: entry["creation"].text)
    modified = Instant(exported: entry["lastmod"].text)
    // It has two ways to say never: the word, and a day in 2999.
    let expiry = entry["expire"].text.asDay
    if expiry?.hasPrefix("2999") == false { add("expires", expiry, kind: .date) }
    if !entry["bindesc"].text.isEmpty || !entry["bin"].text.isEmpty {
      let bytes = [UInt8](base64: entry["bin"].text.filter { !$0.isWhitespace })
      attach(entry["bindesc"].text, ifThere: bytes.map(Payload.init(bytes:)))
    }
  }
}
