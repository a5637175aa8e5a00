import CofferCatalog

/// Trashes or erases items, as ``Vault/remove(_:recursively:purging:)`` describes.
package struct RemoveItems: VaultRequest, WireRequest {
  package static let name = "trash.remove"
  package static let policy = Policy.use

  private let paths: [ItemPath]
  private let recursively: Bool
  private let purging: Bool

  package init(_ paths: [ItemPath], recursively: Bool, purging: Bool) {
    (self.paths, self.recursively, self.purging) = (paths, recursively, purging)
  }

  package func run(in vault: Vault) throws -> Int {
    let (count, locked, isShared) = try vault.catalog.write { transaction in
      let going = try Removable(
        paths, in: transaction.snapshot, recursively: recursively, purging: purging,
        isProven: vault.isProven)
      let count =
        purging
        ? try going.purge(in: &transaction, vault.assurance) : try transaction.trash(going.entries)
      return (count, going.lockedFolders, going.isShared)
    }
    for path in locked {
      vault.monitor.tell("The locked folder '\(path)' went with all that it holds.")
    }
    if purging && isShared { try Removal.purged.tellOfCopies(in: vault) }
    return count
  }
}
