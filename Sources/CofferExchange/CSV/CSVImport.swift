import CofferCodecs
import CofferModel
import CofferSystem

extension ImportFormat {
  /// The tables of browsers, of password managers and of people.
  static let csv = ImportFormat("csv") { file in
    (try? CSVTable(Array(file.start), mapping: [])) != nil
  } read: { file, importer in
    try CSVTable(file.text(), mapping: importer.options.columns).read(into: importer)
  }

  /// A ZIP archive with a table for each type of record.
  static let dashlane = ImportFormat("dashlane") { file in
    file.entries.contains { $0.name.lowercased() == "credentials.csv" }
  } read: { file, importer in
    guard file.isZip else { return try csv.read(file, importer) }
    for entry in try file.zip().entries {
      let isNamedAsTable = entry.name.lowercased().hasSuffix(".csv")
      // To tell whether it is a table, it has to be in memory.
      guard isNamedAsTable || entry.size <= 1 << 20 else {
        try importer.takeAsFile(entry, from: file)
        continue
      }
      let part = try importer.unpack(entry, from: file)
      if isNamedAsTable && part.start.isEmpty && entry.size < 8 {
        continue
      }
      if csv.recognizes(part) {
        try CSVTable(part.text(), mapping: []).read(into: importer, called: entry.name + ", ")
      } else {
        try importer.takeAsFile(entry, from: file)
      }
    }
  }
}

/// A table whose headings have been found.
private struct CSVTable {
  /// How many lines that are not blank may stand above the headings.
  private static let titleLimit = 30

  private var reader: CSVReader
  private let columns: CSVColumns
  private var warning: Message?
  /// The lines above the headings that are as wide as a record. Sorting a sheet leaves some there.
  private var misplaced: [Int] = []

  init(_ text: [UInt8], mapping: [(field: String, column: String)]) throws {
    var (start, firstRow) = (CSVReader(text), (CSVReader, [String])?.none)
    var (titles, skipped) = (0, [CSVReader.Row]())
    while titles < Self.titleLimit, let byte = start.peek {
      defer { start.skipLine() }
      if byte == 10 || byte == 13 { continue }
      let readings = Self.readings(from: start)
      guard let widest = readings.max(by: { $0.row.cells.count < $1.row.cells.count }),
        !readings.contains(where: \.row.isBlank)
      else { continue }
      let headers = readings.map { ($0, CSVColumns($0.row.cells, mapping: mapping)) }
        .filter { $1.missing == nil && ($1.isRecognized || $1.isNamed) }
      if let (reading, columns) = headers.max(by: { $0.1.score < $1.1.score }) {
        (reader, self.columns) = (reading.after, columns)
        reader.isSpaced =
          columns.headings.count > 1 && columns.headings.dropFirst().allSatisfy { $0.first == " " }
        reader.hasBackslashes = columns.dialect == .keePass1 && byte == UInt8(ascii: "\"")
        misplaced = skipped.filter { $0.cells.count >= columns.headings.count }.map(\.line)
        warning = skipped.first { $0.cells.count < columns.headings.count }.map {
          "Line \($0.line) is above the headings, so it was taken for a title."
        }
        return
      }
      if widest.row.cells.count(where: { !$0.isEmpty }) > 2 { skipped.append(widest.row) }
      if firstRow == nil && widest.row.cells.count > 1 {
        var before = start
        before.delimiter = widest.after.delimiter
        firstRow = (before, widest.row.cells)
      }
      titles += 1
    }
    guard let (before, cells) = firstRow, !mapping.isEmpty else { throw Self.unknownColumns }
    columns = CSVColumns(cells.map { _ in "" }, mapping: mapping)
    if let missing = columns.missing {
      let named = CSVColumns(cells, mapping: mapping).missing ?? missing
      throw CofferError(
        .invalid, "It has no column '\(named.utf8.printable)'.", remedy: .nameKnownColumn)
    }
    reader = before
    warning =
      Message(
        "No headings were recognised, so its first row was read as a record.",
        remedy: .nameByHeading)
  }

  private static let unknownColumns = CofferError(
    .invalid, "Its columns are not recognised.", remedy: .nameColumns)

  /// The next row, under each delimiter that gives it no flaw.
  private static func readings(from start: CSVReader) -> [(row: CSVReader.Row, after: CSVReader)] {
    ",;\t|".utf8.compactMap { delimiter in
      var reader = start
      reader.delimiter = delimiter
      guard let row = reader.next(), row.flaw == nil else { return nil }
      return (row, reader)
    }
  }

  func read(into importer: Importer, called name: String = "") throws {
    if let warning { importer.warn(warning) }
    for line in misplaced {
      try importer.record("\(name)line \(line)") {
        throw CofferError(
          .invalid, "It is above the headings. Move those to the first row, and import again.")
      }
    }
    let mapper = CSVMapper(columns, rootGroup: rootGroup)
    for row in rows where !row.isBlank && row.cells != columns.headings {
      let title = zip(columns.roles, row.cells).first { $0.0 == .title }?.1
      // In a flawed row, any cell may be a secret.
      let flaw = flaw(in: row)
      try importer.record("\(name)line \(row.line)", titled: flaw == nil ? title : nil) {
        if let flaw { throw CofferError(.invalid, "\(flaw) Correct that row, and import again.") }
        return mapper.record(row.cells)
      }
    }
  }

  private var rows: some Sequence<CSVReader.Row> {
    sequence(state: reader) { reader in
      var plain = reader
      let row = reader.next()
      guard reader.hasBackslashes, row?.flaw != nil else { return row }
      // Another program has saved it since.
      plain.hasBackslashes = false
      guard let other = plain.next(), other.flaw == nil else { return row }
      reader = plain
      reader.hasBackslashes = true
      return other
    }
  }

  private func flaw(in row: CSVReader.Row) -> String? {
    let isLong = row.cells.dropFirst(columns.headings.count).contains { !$0.isEmpty }
    return row.flaw
      ?? (isLong
        ? "It has more cells than there are columns, so a value may lack its quotes." : nil)
  }

  /// KeePassXC starts each folder's path with the group that stands for the database.
  private var rootGroup: String? {
    guard columns.dialect == .keePassXC, let index = columns.roles.firstIndex(of: .folder) else {
      return nil
    }
    let tops = Set(
      rows.lazy.filter { !$0.isBlank && $0.cells.count > index && $0.cells != columns.headings }
        .map { $0.cells[index].prefix { $0 != "/" } })
    let isTheirs = columns.slugs.contains("icon") || tops == ["Root"]
    return isTheirs && tops.count == 1 ? tops.first.map(String.init) : nil
  }
}
