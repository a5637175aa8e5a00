import CofferModel
import CofferSystem

/// A table in which each column holds one thing, as its heading or a person says.
struct ColumnTable: Table {
  private(set) var columns: CSVColumns
  var warnings: [Message] = []
  var preamble = Preamble()

  private var reader: CSVReader
  /// The lines above the headings that are as wide as a record. Sorting a sheet leaves some there.
  private var misplaced: [Int] = []

  /// - Parameter isQuoted: Whether its headings are in quotes.
  init(_ columns: CSVColumns, rows: CSVReader, isQuoted: Bool) {
    (self.columns, reader) = (columns, rows)
    reader.isSpaced =
      columns.headings.count > 1 && columns.headings.dropFirst().allSatisfy { $0.first == " " }
    reader.hasBackslashes = columns.dialect == .keePass1 && isQuoted
    reader.mayHaveBackslashes = reader.hasBackslashes || columns.dialect == .onePassword7
  }

  /// Looks through the columns that nothing names for addresses, codes and user names.
  ///
  /// - Returns: The one that holds the titles, which is never taken on a guess: it would be shown.
  mutating func survey() -> Int? {
    guard columns.dialect == .plain, columns.all.contains(where: { $0.role == nil }) else {
      return nil
    }
    let survey = ColumnSurvey(cells, width: columns.all.count)
    warnings += survey.complete(&columns)
    return survey.missedTitle(in: columns)
  }

  /// Finds the records among the rows above the headings. They fail, and are not put in a note.
  ///
  /// - Returns: False if there are records above, and the headings could be one more.
  mutating func account(for above: [CSVReader.Row]) -> Bool {
    let width = columns.headings.count { !$0.isEmpty }
    misplaced = above.filter { $0.valueCount >= min(width, 3) && $0.cells.count >= width }
      .map(\.line)
    let isPlain = columns.score >= 4 && HeadingEvidence(CSVColumns(columns.headings)) == .certain
    return misplaced.isEmpty || columns.isNamed || isPlain
  }

  func read(into importer: Importer, called name: String) throws {
    for warning in warnings { importer.warn(warning) }
    try preamble.keeping { !misplaced.contains($0) }.read(into: importer, called: name)
    for line in misplaced {
      try importer.record("\(name)line \(line)") {
        throw CofferError(
          .invalid, "It is above the headings. Move those to the first row, and import again.")
      }
    }
    var mapper = CSVMapper(columns, folders: RowFolders(columns, rows: cells))
    try importer.take(rows, called: name) {
      $0.count >= columns.headings.count
    } read: { row in
      guard !isOtherHeadings(row) else {
        throw CofferError(
          .invalid,
          "Line \(row.line) has other headings, so it is two tables. Save each in a file of its own."
        )
      }
      return try mapper.record(row.cells)
    }
  }

  private func isOtherHeadings(_ row: CSVReader.Row) -> Bool {
    // The first test is quick, and few records pass it.
    guard
      row.cells.contains(where: { $0 == "password" || $0 == "Password" || $0 == "login_password" })
    else { return false }
    let other = CSVColumns(row.cells)
    return other.score >= 4 && HeadingEvidence(other) == .certain
      && other.all.map(\.role) != CSVColumns(columns.headings).all.map(\.role)
  }

  private var rows: some Sequence<CSVReader.Row> {
    reader.rows.lazy.filter { [columns] in $0.cells != columns.headings }
  }

  private var cells: some Sequence<[String]> { rows.lazy.filter { $0.flaw == nil }.map(\.cells) }
}
