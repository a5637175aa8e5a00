import CofferModel
import CofferSystem

/// The lines above a table that are none of its records. Nothing tells a title from a password that
/// somebody has noted there, so all are kept, as they are written, in one note.
struct Preamble {
  private static let title = "Lines above the table"

  private(set) var lines: [(number: Int, text: String)] = []

  /// Adds what has been read between two states of a reader.
  mutating func add(from start: CSVReader, to end: CSVReader) {
    lines.append((start.line, start.text(upTo: end).trimmingLineEnd))
  }

  func keeping(where isKept: (_ line: Int) -> Bool) -> Preamble {
    Preamble(lines: lines.filter { isKept($0.number) })
  }

  /// - Parameter name: What stands before a row's place in messages.
  func read(into importer: Importer, called name: String) throws {
    guard let first = lines.first else { return }
    var note = ImportedRecord(.note, title: Self.title)
    note.set("notes", lines.map(\.text).joined(separator: "\n"))
    let numbers = lines.map { "\($0.number)" }.joined(separator: ", ")
    let subject = lines.count == 1 ? "Line \(numbers) is" : "Lines \(numbers) are"
    note.warnings = [
      "\(subject) above the table, and so kept in this note. If that is only a title, remove the note."
    ]
    try importer.record("\(name)line \(first.number)") { note }
  }
}
