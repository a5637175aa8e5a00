import CofferCatalog

/// The items that match, as ``Vault/search(_:)`` describes.
package struct SearchItems: VaultRequest, WireRequest {
  package static let name = "item.search"
  package static let policy = Policy.use

  private let query: String

  package init(_ query: String) { self.query = query }

  package func run(in vault: Vault) throws -> [Item] {
    try vault.catalog.read { snapshot in
      try snapshot.entries(matching: Array(query.utf8))
        .map { try snapshot.describe($0) }.sortedByPath
    }
  }
}
