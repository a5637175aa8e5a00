import CofferKit
import CofferSystem

/// What became of every record of an import.
package struct ImportReport {
  package struct Place: CustomStringConvertible {
    let file: String
    /// Nil for the file as a whole.
    package var record: String?
    var title: String?

    package var description: String {
      file + (record.map { ", \($0.utf8.printable)" } ?? "")
        + (title?.nonEmpty.map { " ('\($0.cut(to: 80).utf8.printable)')" } ?? "")
    }

    fileprivate func json(reason: String) -> JSON {
      [
        "file": .string(file), "place": record.map(JSON.string) ?? .null,
        "title": title.map(JSON.string) ?? .null, "reason": .string(reason),
      ]
    }
  }

  package internal(set) var imported = 0
  /// How many of those went to the trash.
  package internal(set) var trashed = 0
  package internal(set) var duplicates = 0
  package internal(set) var failures: [(place: Place, error: CofferError)] = []
  package internal(set) var warnings: [(place: Place, sentence: String)] = []

  package var json: JSON {
    [
      "imported": .int(imported), "trashed": .int(trashed), "duplicates": .int(duplicates),
      "failed": .array(failures.map { $0.place.json(reason: $0.error.description) }),
      "warnings": .array(warnings.map { $0.place.json(reason: $0.sentence) }),
    ]
  }
}
