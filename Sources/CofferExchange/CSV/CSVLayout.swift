import CofferModel
import CofferSystem

/// Finds out how a text is laid out as a table: its delimiter, and its headings or the program that
/// writes none.
struct CSVLayout {
  typealias Mapping = [(field: String, column: String)]

  /// A row, under one of the delimiters.
  private struct Reading {
    let row: CSVReader.Row
    let before: CSVReader
    let after: CSVReader

    var isQuoted: Bool { before.peek == UInt8(ascii: "\"") }
  }

  /// How many lines that are not blank may stand above the headings.
  private static let titleLimit = 30
  /// How many rows decide the layout.
  private static let sampleSize = 200

  /// Each of the first rows that are not blank, under each delimiter that gives it no flaw.
  private var top: [[Reading]] = []
  /// Whether it starts as JSON or XML does, whose lines have commas and addresses too.
  private let isMarkup: Bool

  init(_ text: [UInt8]) {
    isMarkup = text.first { $0 > 32 }.map("{[<".utf8.contains) == true
    var start = CSVReader(text)
    for _ in 0..<Self.titleLimit {
      while start.peek == 10 || start.peek == 13 { start.skipLine() }
      guard start.peek != nil else { break }
      let readings = ",;\t|".utf8.compactMap { delimiter -> Reading? in
        start.delimiter = delimiter
        var after = start
        guard let row = after.next(), row.flaw == nil else { return nil }
        return Reading(row: row, before: start, after: after)
      }
      guard let widest = readings.max(by: { $0.row.cells.count < $1.row.cells.count }) else {
        start.skipLine()
        continue
      }
      start = widest.after
      let isBlank = readings.contains(where: \.row.isBlank) || widest.row.cells[0] == "sep="
      if !isBlank { top.append(readings) }
    }
  }

  /// - Throws: If there is no telling which column is which.
  func table(mapping: Mapping) throws -> any Table {
    if mapping.isEmpty, let table = ofProgram { return table }
    for (index, readings) in top.enumerated() {
      let tables = readings.compactMap { headed(by: $0, mapping: mapping) }
      guard var table = tables.max(by: { $0.columns.score < $1.columns.score }) else { continue }
      guard table.account(for: top[..<index].map { Self.widest(of: $0).row }) else { continue }
      guard table.survey() == nil || !mapping.isEmpty else { break }
      return table
    }
    guard !mapping.isEmpty, let body else {
      throw CofferError(
        .invalid,
        message: advice ?? Message("Its columns are not recognised.", remedy: .nameColumns))
    }
    return try headless(body, mapping: mapping)
  }

  // MARK: With headings

  private func headed(by reading: Reading, mapping: Mapping) -> ColumnTable? {
    let (own, columns) = (
      CSVColumns(reading.row.cells), CSVColumns(reading.row.cells, mapping: mapping)
    )
    guard columns.missing == nil else { return nil }
    lazy var below = Self.sample(reading.after)
    switch HeadingEvidence(own) {
    case _ where columns.isNamed, .certain: break
    case .none: return nil
    case .doubtful: guard own.standsAbove(addressesIn: below) else { return nil }
    case .partial:
      guard columns.has(.title) || columns.has(.url) || own.standsAbove(addressesIn: below),
        !own.isContradicted(by: columns), !own.isEchoed(in: below)
      else { return nil }
    }
    return ColumnTable(columns, rows: reading.after, isQuoted: reading.isQuoted)
  }

  // MARK: Without

  private var ofProgram: ProgramTable? {
    let readings = top.first ?? []
    let isHeaded = readings.map { CSVColumns($0.row.cells) }.contains {
      HeadingEvidence($0) == .certain && ($0.has(.title) || $0.has(.url))
    }
    for reading in readings {
      let rows = isHeaded ? [] : Self.sample(reading.before)
      let program =
        RowProgram.all.first { $0.isLegend(reading.row.cells) }
        ?? RowProgram.all.first { $0.wrote(rows, reading.isQuoted) }
      guard let program else { continue }
      return ProgramTable(program, reader: reading.before)
    }
    return nil
  }

  /// The first row that has several cells, under the delimiter that gives the rows the most.
  private var body: (first: Reading, rows: [[String]], width: Int)? {
    let first = top.first { Self.widest(of: $0).row.cells.count { !$0.isEmpty } > 1 } ?? []
    return first.filter { $0.row.cells.count > 1 }.map { reading in
      let rows = Self.sample(reading.before)
      return (reading, rows, rows.map(\.count).sorted()[rows.count / 2])
    }.max { $0.2 < $1.2 }
  }

  private func headless(_ body: (first: Reading, rows: [[String]], width: Int), mapping: Mapping)
    throws -> ColumnTable
  {
    let cells = body.first.row.cells
    let columns = CSVColumns(Array(repeating: "", count: max(body.width, 2)), mapping: mapping)
    if let missing = columns.missing {
      let named = CSVColumns(cells, mapping: mapping).missing ?? missing
      throw CofferError(
        .invalid, "It has no column '\(named.utf8.printable)'.", remedy: .nameKnownColumn)
    }
    var table = ColumnTable(columns, rows: body.first.before, isQuoted: false)
    if table.survey() != nil, !table.columns.has(.url), !table.columns.has(.username) {
      throw CofferError(
        .invalid,
        message: advice ?? Message("No column is named for its titles.", remedy: .nameColumns))
    }
    table.warnings.insert(
      Message(
        "No headings were recognised, so its first row was read as a record.",
        remedy: .nameByHeading), at: 0)
    table.warnings += top.map { $0[0].row.line }.filter { $0 < body.first.row.line }.map {
      "Line \($0) has only one value, so it was taken for the table's title and left out."
    }
    return table
  }

  /// Why it is not read, with the mapping that seems right. Nil unless it looks like a table of logins.
  var advice: Message? {
    guard !isMarkup, let (_, rows, width) = body, width > 1,
      3 * rows.count(where: { $0.count == width }) >= 2 * rows.count
    else { return nil }
    return MappingAdvice(rows, width: width)?.message
  }

  private static func widest(of readings: [Reading]) -> Reading {
    readings.dropFirst().reduce(readings[0]) { $1.row.cells.count > $0.row.cells.count ? $1 : $0 }
  }

  private static func sample(_ reader: CSVReader) -> [[String]] {
    Array(reader.rows.prefix(sampleSize)).filter { $0.flaw == nil }.map(\.cells)
  }
}
