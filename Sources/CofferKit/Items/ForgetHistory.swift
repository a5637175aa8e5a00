import CofferCatalog
import CofferLedger
import CofferModel

/// Erases an item's earlier values, as ``Vault/forgetHistory(of:keeping:)`` describes.
package struct ForgetHistory: VaultRequest, WireRequest {
  package static let name = "item.forget-history"
  package static let policy = Policy.use

  private let path: ItemPath
  private let kept: Int

  package init(of path: ItemPath, keeping kept: Int) { (self.path, self.kept) = (path, kept) }

  package func run(in vault: Vault) throws -> Int {
    guard kept >= 0 else {
      throw CofferError(
        .invalid, "The number of earlier versions to keep is below zero. Give 0 or more.")
    }
    let (count, isShared, isInOwnTrash, hasConflict) = try vault.catalog.write { transaction in
      let entry = try transaction.snapshot.item(path)
      let count = try transaction.forgetHistory(of: entry, keeping: kept)
      let snapshot = transaction.snapshot
      return (
        count, snapshot.tree.protection(of: entry.id).side == .shared,
        snapshot.keptCopies.contains { $0.copy.entry.id == entry.id },
        try !snapshot.open(entry).conflicts.isEmpty
      )
    }
    if count > 0, isShared { try Removal.forgotten.tellOfCopies(in: vault) }
    if hasConflict {
      vault.monitor.tell(
        Message(
          "'\(path)' has values in conflict. They all stay until that is settled and its history is forgotten again.",
          remedy: .listConflicts))
    }
    if isInOwnTrash {
      vault.monitor.tell(
        Message(
          "This device's own trash has an earlier copy of '\(path)', which is as it was.",
          remedy: .seeOwnTrash))
    }
    return count
  }
}
