import CofferModel
import CofferSystem

/// Finds out how a text is laid out as a table: its delimiter, and its headings or the program that
/// writes none.
struct CSVLayout {
  typealias Mapping = [(field: String, column: String)]

  /// A row, under one of the delimiters.
  private struct Reading {
    let row: CSVReader.Row
    let isQuoted: Bool
    let after: CSVReader
  }

  /// How many lines that are not blank may stand above the table.
  static let titleLimit = 30
  /// How many rows decide the layout.
  static let sampleSize = 200
  private static let delimiters = ",;\t|".utf8

  /// Each of the first rows that are not blank, under each delimiter that gives it no flaw.
  private var top: [[Reading]] = []
  /// The same as text, with those that have a flaw under every delimiter.
  private var topLines = Preamble()
  /// What it is if it has no headings, under each delimiter that could be its own.
  private let bodies: [HeadlessRows]
  /// Whether it starts as JSON or XML does, whose lines have commas and addresses too.
  private let isMarkup: Bool

  init(_ text: [UInt8]) {
    isMarkup = text.first { $0 > 32 }.map("{[<".utf8.contains) == true
    var start = CSVReader(text)
    bodies = Self.delimiters.compactMap { delimiter in
      var reader = start
      reader.delimiter = delimiter
      return HeadlessRows(reader)
    }
    for _ in 0..<Self.titleLimit {
      while start.peek == 10 || start.peek == 13 { start.skipLine() }
      guard start.peek != nil else { break }
      let readings = Self.delimiters.compactMap { delimiter -> Reading? in
        start.delimiter = delimiter
        var after = start
        guard let row = after.next(), row.flaw == nil else { return nil }
        return Reading(row: row, isQuoted: start.isAtQuote, after: after)
      }
      let before = start
      guard let widest = Self.widest(of: readings) else {
        start.skipLine()
        topLines.add(from: before, to: start)
        continue
      }
      start = widest.after
      if readings.contains(where: \.row.isBlank) || widest.row.namesDelimiter { continue }
      top.append(readings)
      topLines.add(from: before, to: start)
    }
  }

  /// - Throws: If there is no telling which column is which.
  func table(mapping: Mapping) throws -> any Table {
    if mapping.isEmpty, let table = ofProgram { return table }
    for (index, readings) in top.enumerated() {
      let tables = readings.compactMap { headed(by: $0, mapping: mapping) }
      guard var table = tables.max(by: { $0.columns.score < $1.columns.score }) else { continue }
      table.preamble = topLines.keeping { $0 < readings[0].row.line }
      guard table.account(for: top[..<index].compactMap { Self.widest(of: $0)?.row }) else {
        continue
      }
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
    let isHeaded = bodies.map { CSVColumns($0.sample[0]) }.contains {
      HeadingEvidence($0) == .certain && ($0.has(.title) || $0.has(.url))
    }
    for body in bodies {
      let program =
        RowProgram.all.first { $0.isLegend(body.sample[0]) }
        ?? RowProgram.all.first { !isHeaded && $0.wrote(body.sample, body.reader.isAtQuote) }
      if let program { return ProgramTable(program: program, body: body) }
    }
    return nil
  }

  /// Under the delimiter that gives the rows the most cells.
  private var body: HeadlessRows? { bodies.max { $0.width < $1.width } }

  private func headless(_ body: HeadlessRows, mapping: Mapping) throws -> ColumnTable {
    let columns = CSVColumns(Array(repeating: "", count: body.width), mapping: mapping)
    if let missing = columns.missing {
      let named = CSVColumns(body.sample[0], mapping: mapping).missing ?? missing
      throw CofferError(
        .invalid, "It has no column '\(named.utf8.printable)'.", remedy: .nameKnownColumn)
    }
    var table = ColumnTable(columns, rows: body.reader, isQuoted: false)
    if table.survey() != nil, !table.columns.has(.url), !table.columns.has(.username) {
      throw CofferError(
        .invalid,
        message: advice ?? Message("No column is named for its titles.", remedy: .nameColumns))
    }
    table.warnings.insert(
      Message(
        "No headings were recognised, so its first row was read as a record.",
        remedy: .nameByHeading), at: 0)
    table.preamble = body.preamble
    return table
  }

  /// Why it is not read, with the mapping that seems right. Nil unless it looks like a table of logins.
  var advice: Message? {
    guard !isMarkup, let body,
      3 * body.sample.count(where: { $0.count == body.width }) >= 2 * body.sample.count
    else { return nil }
    return MappingAdvice(body.sample, width: body.width)?.message
  }

  private static func widest(of readings: [Reading]) -> Reading? {
    readings.max { $0.row.cells.count < $1.row.cells.count }
  }

  private static func sample(_ reader: CSVReader) -> [[String]] {
    Array(reader.rows.prefix(sampleSize)).filter { $0.flaw == nil }.map(\.cells)
  }
}
