import CofferExchange
import CofferKit
import CofferSystem

extension Repair.Report {
  package var json: JSON {
    [
      "ok": .bool(after.isSound), "items": .int(after.items), "bytes": .int(after.bytes),
      "catalogWhole": .bool(after.isCatalogWhole),
      "damaged": .array(after.losses.map { $0.item.json(adding: [("part", .string($0.part))]) }),
      "files": .array(
        after.faults.map {
          [
            "file": .string($0.file), "problem": .string($0.description),
            "repairable": .bool($0.isRepairable),
          ]
        }),
      "repaired": JSON(strings: repaired.map(\.file)),
    ]
  }

  /// That of a verification with no repair.
  package init(_ found: Verification) { self.init(before: found, after: found) }
}
