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
      let exact = snapshot.exactPath(of: entry)
      var all = try reading("'\(path)'") {
        try Revision.all(of: entry, in: exact.parent, snapshot.keyring, reveal: reveal)
      }
      for index in all.indices where all[index].item.path == exact { all[index].item.path = exact }
      return all
    }
    if revisions.contains(where: \.revealsGuardedField) {
      try vault.assurance.requireProof(toReveal: path)
    }
    return revisions
  }
}
