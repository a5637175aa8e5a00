import CofferCatalog
import CofferLedger

/// Every state that an item has been in, oldest first. A guarded field takes a proof.
package struct GetHistory: VaultRequest, WireRequest {
  package static let name = "item.history"
  package static let policy = Policy.use

  private let path: ItemPath
  /// Whether to open the masked fields too.
  private let reveal: Bool

  package init(of path: ItemPath, reveal: Bool) {
    (self.path, self.reveal) = (path, reveal)
  }

  package func run(in vault: Vault) throws -> [Revision] {
    let revisions = try vault.catalog.read { snapshot in
      let entry = try snapshot.item(path)
      return try reading("'\(path)'") {
        try Revision.all(
          of: entry, in: snapshot.tree.path(of: entry).parent, snapshot.keyring, reveal: reveal)
      }
    }
    if revisions.contains(where: \.revealsGuardedField) {
      try vault.assurance.requireProof(toReveal: path)
    }
    return revisions
  }
}
