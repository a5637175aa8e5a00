import CofferCatalog

/// The items that match, the best first, as ``Vault/search(_:forgivingTypos:)`` describes.
package struct SearchItems: VaultRequest, WireRequest {
  package static let name = "item.search-ranked"
  package static let policy = Policy.use

  private let query: String
  private let forgiving: Bool
  private let limit: Int?

  package init(_ query: String, forgiving: Bool = false, limit: Int? = nil) {
    (self.query, self.forgiving, self.limit) = (query, forgiving, limit)
  }

  package func run(in vault: Vault) throws -> [Item] {
    let words = try Query(query)
    return try vault.catalog.read { snapshot in
      try snapshot.describe(
        snapshot.matches(for: words, forgiving: forgiving).prefix(max(0, limit ?? .max)))
    }
  }
}
