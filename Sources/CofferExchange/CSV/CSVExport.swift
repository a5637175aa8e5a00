import CofferCredentials
import CofferModel
import CofferSystem

extension ExportFormat {
  /// Every value exactly as it is, under headings that browsers and other managers know.
  static let csv = ExportFormat("csv", suffix: "csv") { try $0.writeTable(forSpreadsheet: false) }

  /// The same table, in which no cell is a formula.
  static let spreadsheet = ExportFormat("spreadsheet", suffix: "csv") {
    try $0.writeTable(forSpreadsheet: true)
  }
}

extension Exporter {
  fileprivate func writeTable(forSpreadsheet: Bool) throws {
    func write(row: [String?]) throws {
      let cells = row.map { cell in
        let text = cell ?? ""
        let mark = forSpreadsheet && text.needsApostrophe ? "'" : ""
        return Array("\"\(mark)".utf8) + text.utf8.flatMap { $0 == 34 ? [34, 34] : [$0] } + [34]
      }
      try self.write(Array(cells.joined(separator: ",".utf8)) + "\r\n".utf8)
    }
    // Without a byte order mark, Excel takes the file for Windows-1252.
    if forSpreadsheet { try self.write("\u{feff}") }
    try write(row: [
      "name", "url", "username", forSpreadsheet ? "password (text)" : "password", "note", "totp",
      "folder", "type", "tags", "favorite", "created", "modified", "more urls", "fields",
    ])
    try each(keeping: []) { exported in
      var rest = exported
      let item = exported.item
      let secrets = [rest.take("password"), rest.take("notes"), rest.take("otp")]
      let fields = JSON.object(
        (rest.fields + rest.statedKinds).map { ($0.name, .string($0.value)) })
      let (offered, withheld) = urls(of: exported, withheldIn: "the column 'more urls'")
      let (url, moreURLs) = offered.inTwoColumns
      let details: [String?] = [
        "\(item.path.parent)", item.type.rawValue, item.tags.joined(separator: "\n"),
        item.isFavorite ? "1" : "", "\(item.created)", "\(item.modified)",
        (moreURLs + withheld).joined(separator: "\n"),
        rest.fields.isEmpty ? "" : fields.bytes[...].text,
      ]
      try write(row: [exported.title, url, item.username] + secrets + details)
    }
  }
}

extension ExportedItem {
  /// One more field, with the kind of each custom field that is no secret. Empty if there is none.
  fileprivate var statedKinds: [(name: String, value: String)] {
    let kinds = fields.filter { type.ownField($0.name) == nil && kind(of: $0.name) != .secret }
      .map { ($0.name, JSON.string(kind(of: $0.name).rawValue)) }
    return kinds.isEmpty ? [] : [(ImportedRecord.kindsField, JSON.object(kinds).bytes[...].text)]
  }
}

extension [String] {
  /// The URL that other programs read, which has no marks, and the others. Those start with the first
  /// once more if it has marks, or if the second could be taken for that.
  fileprivate var inTwoColumns: (first: String?, more: [String]) {
    guard let first = first.map(RuledURL.init) else { return (nil, []) }
    let isRepeated =
      !first.isPlain || dropFirst().first.map { RuledURL($0).address } == first.address
    return (first.isBar ? nil : first.address, isRepeated ? self : Array(dropFirst()))
  }
}

extension String {
  /// Whether a spreadsheet may take it for a formula, or it starts with the mark for those.
  fileprivate var needsApostrophe: Bool {
    let first = unicodeScalars.first { $0.value > 32 && !$0.properties.isWhitespace }
    return first.map("=+-@＝＋－＠'".unicodeScalars.contains) == true
  }
}
