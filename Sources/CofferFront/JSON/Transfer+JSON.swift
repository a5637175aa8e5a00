import CofferExchange
import CofferKit
import CofferSystem

extension ImportReport {
  package func json(_ word: Wording) -> JSON {
    func row(_ place: Place, _ message: Message) -> JSON {
      [
        "file": .string(place.file), "place": place.record.map(JSON.string) ?? .null,
        "title": place.title.map(JSON.string) ?? .null, "reason": .string(word(message)),
      ]
    }
    return [
      "imported": .int(imported), "trashed": .int(trashed), "duplicates": .int(duplicates),
      "failed": .array(failures.map { row($0.place, $0.error.message) }),
      "warnings": .array(warnings.map(row)),
    ]
  }
}

extension ExportReport {
  package var json: JSON {
    func list(_ remarks: [Remark]) -> JSON {
      .array(remarks.map { ["what": .string($0.what), "items": JSON(strings: $0.paths)] })
    }
    return [
      "exported": .int(count), "omitted": list(omissions), "moved": list(moves),
      "furtherFiles": JSON(strings: furtherFiles),
    ]
  }
}
