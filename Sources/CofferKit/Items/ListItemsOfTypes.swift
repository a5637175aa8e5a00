import CofferCatalog

/// Every item of some types, sorted by path. Those of other types are not opened.
package struct ListItemsOfTypes: VaultRequest, WireRequest {
  package static let name = "item.list-types"
  package static let policy = Policy.use

  private let types: [ItemType]

  package init(_ types: [ItemType]) { self.types = types }

  package func run(in vault: Vault) throws -> [Item] {
    try vault.catalog.read { snapshot in
      let tree = snapshot.tree
      return try tree.placed.filter { types.contains($0.type) && tree.isLive($0) }
        .map { try snapshot.describe($0) }.sortedByPath
    }
  }
}
