import CofferModel
import CofferSystem

/// A program that writes no headings, and labels the values within each row.
struct RowProgram: Sendable {
  static let all: [RowProgram] = [.mSecure, .keeper, .enpass]

  /// Whether the first rows of a table are plainly its own.
  let wrote: @Sendable (_ rows: [[String]]) -> Bool
  /// Whether cells are enough for a row of its own.
  let isWhole: @Sendable (_ cells: [String]) -> Bool
  /// Nil for a row that is no record.
  ///
  /// - Parameter isPadded: Whether a spreadsheet may have filled the rows up with empty cells.
  let read: @Sendable (_ cells: [String], _ isPadded: Bool) throws(RowFlaw) -> TableRecord?
}

/// A table of such a program.
struct ProgramTable: Table {
  private let program: RowProgram
  private let reader: CSVReader

  init(_ program: RowProgram, reader: CSVReader) { (self.program, self.reader) = (program, reader) }

  func read(into importer: Importer, called name: String) throws {
    let isPadded = Set(reader.rows.lazy.map(\.cells.count)).count == 1
    try importer.take(reader.rows, called: name, isWhole: program.isWhole) {
      cells throws(RowFlaw) in
      try program.read(cells, isPadded)?.finished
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
