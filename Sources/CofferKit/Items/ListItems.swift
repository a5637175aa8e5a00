import CofferCatalog

/// What is in a folder, sorted by title with folders first. For a path of items, just those.
package struct ListItems: VaultRequest, WireRequest {
  package static let name = "item.list"
  package static let policy = Policy.use

  private let folder: ItemPath
  /// Whether each folder is followed by what it holds.
  private let recursively: Bool
  private let limit: Int?

  package init(in folder: ItemPath, recursively: Bool, limit: Int? = nil) {
    (self.folder, self.recursively, self.limit) = (folder, recursively, limit)
  }

  package func run(in vault: Vault) throws -> [Item] {
    try vault.catalog.read { snapshot in
      let tree = snapshot.tree
      try snapshot.requireOpen(folder)
      var folders = snapshot.folders(at: folder)
      if folders.isEmpty {
        if case let named = snapshot.entries(named: folder), named.count > 1, !folder.isFolderOnly {
          return try named.map(snapshot.describe)
        }
        let found = try snapshot.target(folder)
        guard found[0].isFolder else { return [try snapshot.describe(found[0])] }
        try snapshot.requireOpen(tree.path(of: found[0]))
        folders = found.map(\.id)
      }
      var items: [Item] = []
      var waiting = Array(tree.listing(of: folders).reversed())
      while items.count < limit ?? .max, let twins = waiting.popLast() {
        items.append(try snapshot.describe(twins[0]))
        if recursively && twins[0].isFolder {
          waiting += tree.listing(of: twins.map(\.id)).reversed()
        }
      }
      return items
    }
  }
}
