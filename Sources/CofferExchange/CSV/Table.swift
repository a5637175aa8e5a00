import CofferModel
import CofferSystem

/// A table of which it is known how to read a row.
protocol Table {
  /// - Parameter name: What stands before a row's place in messages.
  func read(into importer: Importer, called name: String) throws
}

extension Table {
  func read(into importer: Importer) throws { try read(into: importer, called: "") }
}

extension Importer {
  /// Takes what `read` makes of each row. A folder is not counted as a record.
  /// A ``RowFlaw`` fails its row, and any other error the whole table.
  ///
  /// - Parameter isWhole: Whether cells are all of a row. After a stray quote, what follows may be
  ///   the rest of that row's text.
  func take(
    _ rows: some Sequence<CSVReader.Row>, called name: String, isWhole: ([String]) -> Bool,
    read: (CSVReader.Row) throws -> ImportedRecord
  ) throws {
    var isAdrift = false
    for row in rows {
      let place = "\(name)line \(row.line)"
      isAdrift = row.flaw != nil || isAdrift && !isWhole(row.cells)
      let made: ImportedRecord
      do {
        guard !isAdrift else {
          throw RowFlaw(row.flaw ?? "It may be the rest of the row above, which has a stray quote.")
        }
        made = try read(row)
      } catch let flaw as RowFlaw {
        // Any of its cells may be a secret, so it gets no title.
        try record(place) {
          throw CofferError(.invalid, "\(flaw.cause) Correct that row, and import again.")
        }
        continue
      }
      if made.type == .folder {
        folder(made.folder)
      } else {
        try record(place, titled: made.title.nonEmpty) { made }
      }
    }
  }
}

/// Why the cells of a row cannot be trusted.
struct RowFlaw: Error {
  static let tooLong = RowFlaw(
    "It has more cells than there are columns, so a value may lack its quotes.")

  let cause: String

  init(_ cause: String) { self.cause = cause }
}
