import CofferCatalog
import CofferLedger

/// Gives an item's fields the values that they had in one of its revisions, as a new change. Its
/// title and folder stay as they are.
package struct RestoreRevision: VaultRequest, WireRequest {
  package static let name = "item.restore-revision"
  package static let policy = Policy.use

  private let number: Int
  private let path: ItemPath

  package init(_ number: Int, of path: ItemPath) {
    (self.number, self.path) = (number, path)
  }

  package func run(in vault: Vault) throws -> Item {
    try vault.catalog.write { transaction in
      let entry = try transaction.snapshot.item(path)
      var open = try transaction.snapshot.open(entry)
      let revisions = open.record.revisions
      guard number >= 1, number <= revisions.count else {
        throw CofferError(
          .notFound, "'\(path)' has no revision \(number). Choose one from 1 to \(revisions.count)."
        )
      }
      for field in open.record.fields
      where !Field.placing.contains(field) && field != Field.importMark {
        // A counter that went back would give a one-time code twice.
        guard open[field]?.form != .counter else { continue }
        if let old = revisions[number - 1][field] { open.set(old) } else { open.clear(field) }
      }
      let saved = open.isChanged ? try transaction.save(open.finish(at: vault.now)) : entry
      return try transaction.snapshot.describe(saved)
    }
  }
}
