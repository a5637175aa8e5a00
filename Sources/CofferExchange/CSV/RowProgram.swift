import CofferModel
import CofferSystem

/// A program that writes no headings, and labels the values within each row.
struct RowProgram: Sendable {
  static let all: [RowProgram] = [.mSecure, .keeper, .enpass]

  /// The first cells, as slugs, of the line by which some of its files explain their rows.
  var legend: [String]?
  /// Whether the first rows of a table are plainly its own.
  ///
  /// - Parameter isQuoted: Whether the table starts with a quote.
  let wrote: @Sendable (_ rows: [[String]], _ isQuoted: Bool) -> Bool
  /// Whether cells are enough for a row of its own.
  let isWhole: @Sendable (_ cells: [String]) -> Bool
  /// - Parameter isPadded: Whether a spreadsheet may have filled the rows up with empty cells.
  let read: @Sendable (_ cells: [String], _ isPadded: Bool) throws(RowFlaw) -> TableRecord

  func isLegend(_ cells: [String]) -> Bool {
    legend.map { cells.lazy.map(\.slug).starts(with: $0) } == true
  }
}

/// A table of such a program.
struct ProgramTable: Table {
  let program: RowProgram
  let body: HeadlessRows

  func read(into importer: Importer, called name: String) throws {
    try body.preamble.read(into: importer, called: name)
    let all = body.reader.rows
    let isPadded =
      all.allSatisfy { $0.cells.count == body.width } || all.allSatisfy { $0.cells.last == "" }
    let rows = all.lazy.filter { !program.isLegend($0.cells) }
    try importer.take(rows, called: name, isWhole: program.isWhole) {
      try program.read($0.cells, isPadded).finished
    }
  }
}

extension ArraySlice<String> {
  /// Each cell with the one after it. One that is left over has an empty value.
  var pairs: [(label: String, value: String)] {
    stride(from: startIndex, to: endIndex, by: 2).map {
      (self[$0], $0 + 1 < endIndex ? self[$0 + 1] : "")
    }
  }
}

extension RowFlaw {
  static let misaligned = RowFlaw(
    "It has a value where the name of a field belongs, so a value may lack its quotes.")
}
