import CofferCatalog

/// Makes a folder, and any above it, unless it is there.
package struct MakeFolder: VaultRequest, WireRequest {
  package static let name = "folder.make"
  package static let policy = Policy.use

  private let path: ItemPath

  package init(_ path: ItemPath) { self.path = path }

  package func run(in vault: Vault) throws {
    try vault.catalog.write { transaction in
      guard transaction.snapshot.folders(at: path).isEmpty else { return }
      try transaction.snapshot.requireFree(ItemPath(names: path.names))
      try transaction.makeFolders(path)
    }
  }
}
