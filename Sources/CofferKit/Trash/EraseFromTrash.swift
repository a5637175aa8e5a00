import CofferCatalog

/// Erases one thing that is in the trash, and replies how many items that was. An item has the same
/// id when it is live, so a list that is out of date must not reach it there.
package struct EraseFromTrash: VaultRequest, WireRequest {
  package static let name = "trash.erase"
  package static let policy = Policy.use

  private let id: String

  package init(id: String) { self.id = id }

  package func run(in vault: Vault) throws -> Int {
    let (count, isShared) = try vault.catalog.write { transaction in
      let own = try OwnTrash(transaction.snapshot, isProven: vault.isProven)
      let path = ItemPath(id)
      let isTrashed = path.id.map(transaction.snapshot.tree.trashed.contains) == true
      guard isTrashed || own.rows.contains(where: { $0.entry.id == path.id }) else {
        if own.withheld > 0 { throw CofferError.passwordNeeded }
        throw CofferError(.notFound, "That is no longer in the trash, and nothing was erased.")
      }
      let going = try Removable(
        [path], in: transaction.snapshot, recursively: true, purging: true, isProven: vault.isProven
      )
      return (try going.purge(in: &transaction, vault.assurance), going.isShared)
    }
    if isShared { try Removal.purged.tellOfCopies(in: vault) }
    return count
  }
}
