import CofferCatalog

/// What is in a folder, sorted by title with folders first. For an item's path, just that item.
package struct ListItems: VaultRequest, WireRequest {
  package static let name = "item.list"
  package static let policy = Policy.use

  private let folder: ItemPath
  /// Whether each folder is followed by what it holds.
  private let recursively: Bool

  package init(in folder: ItemPath, recursively: Bool) {
    (self.folder, self.recursively) = (folder, recursively)
  }

  package func run(in vault: Vault) throws -> [Item] {
    try vault.catalog.read { snapshot in
      let tree = snapshot.tree
      try snapshot.requireOpen(folder)
      var folders = snapshot.folders(at: folder)
      if folders.isEmpty {
        let found = try snapshot.target(folder)
        guard found[0].isFolder else { return [try snapshot.describe(found[0])] }
        try snapshot.requireOpen(tree.path(of: found[0]))
        folders = found.map(\.id)
      }
      var items: [Item] = []
      var waiting = Array(tree.listing(of: folders).reversed())
      while let twins = waiting.popLast() {
        items.append(try snapshot.describe(twins[0]))
        if recursively && twins[0].isFolder {
          waiting += tree.listing(of: twins.map(\.id)).reversed()
        }
      }
      return items
    }
  }
}
