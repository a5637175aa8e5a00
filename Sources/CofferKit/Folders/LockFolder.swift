import CofferCatalog

/// Drops a folder's key.
package struct LockFolder: VaultRequest, WireRequest {
  package static let name = "folder.lock"
  package static let policy = Policy.use

  /// Nil for every folder.
  private let path: ItemPath?

  package init(_ path: ItemPath?) { self.path = path }

  package func run(in vault: Vault) throws {
    let keys = try path.map { path in
      try vault.catalog.read {
        try $0.keysAtHand(kinTo: $0.wraps(at: path, for: .opening).map(\.key))
      }
    }
    FolderKeys(vault: vault).close { keys?.contains($0) != false }
  }
}
