import CofferKit
import CofferSystem

extension Copies {
  package func json(_ word: Wording) -> JSON.Members {
    [
      ("lastSync", JSON(lastSync)), ("lastBackup", JSON(lastBackup)),
      ("lastBackupFile", lastBackupPath.map { .string($0.bytes.text) } ?? .null),
      ("onlyCopy", .bool(isOnlyCopy)), ("autoBackup", schedule?.json ?? .null),
      (
        "concerns",
        .array(
          concerns.map {
            ["kind": .string($0.kind.rawValue), "message": .string(word($0.message))]
          })
      ),
      ("notes", JSON(strings: remarks.map(word))),
    ]
  }
}

extension Copies.Schedule {
  fileprivate var json: JSON {
    [
      "folder": .string(folder), "everySeconds": .int(seconds), "keep": .int(keep),
      "archives": .int(archives), "next": JSON(next),
    ]
  }
}

extension JSON {
  fileprivate init(_ time: Timestamp?) { self = time.map { .string($0.description) } ?? .null }
}
