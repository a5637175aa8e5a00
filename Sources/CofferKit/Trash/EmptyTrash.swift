import CofferCatalog

/// Erases all that is in the trash, as ``Vault/emptyTrash()`` describes.
package struct EmptyTrash: VaultRequest, WireRequest {
  package static let name = "trash.empty"
  package static let policy = Policy.use

  package init() {}

  package func run(in vault: Vault) throws -> Int {
    let (count, own, isShared) = try vault.catalog.write { transaction in
      let own = try OwnTrash(transaction.snapshot, isProven: vault.isProven)
      let going = Removable(allOf: own, in: transaction.snapshot)
      return (try going.purge(in: &transaction, vault.assurance), own, going.isShared)
    }
    own.tellOfWithheld(to: vault.monitor)
    try vault.catalog.read { try $0.tellOfWholeCopies(to: vault.monitor) }
    if isShared { try Removal.purged.tellOfCopies(in: vault) }
    return count
  }
}
