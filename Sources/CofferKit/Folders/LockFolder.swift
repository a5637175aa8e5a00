import CofferCatalog
import CofferCrypto

/// Drops a folder's key, also where it has been lent to work under way.
package struct LockFolder: VaultRequest, WireRequest {
  package static let name = "folder.lock"
  package static let policy = Policy.use

  /// Nil for every folder.
  private let path: ItemPath?

  package init(_ path: ItemPath?) { self.path = path }

  package func run(in vault: Vault) throws {
    let keys = try path.map { path -> [Identifier] in
      // In this order, since a key may be lent in between.
      let held = Array(vault.catalog.commonKeys.keys) + vault.state.leases.keys
      return try vault.catalog.read { snapshot in
        let firsts = try snapshot.wraps(at: path, for: .opening).map {
          snapshot.firstKey(of: $0.key)
        }
        return held.filter { firsts.contains(snapshot.firstKey(of: $0)) }
      }
    }
    FolderKeys(vault: vault).close { keys?.contains($0) != false }
  }
}
