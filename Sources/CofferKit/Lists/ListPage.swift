import CofferCatalog
import CofferCrypto

/// Some rows of a sorted list of items. What is in the trash or in a locked folder is not in it.
package struct ListPage: VaultRequest, WireRequest {
  package static let name = "list.page"
  package static let policy = Policy.use

  package struct Reply: Codable, Sendable {
    package let items: [Item]
    /// How long the whole list is.
    package let total: Int
    /// Where in the whole list the item is that was sought.
    package let position: Int?
  }

  private let scope: ListScope
  private let order: ListOrder
  /// It may reach past the last row.
  private let range: Range<Int>
  private let sought: String?

  package init(of scope: ListScope, by order: ListOrder, range: Range<Int>, seeking id: String?) {
    (self.scope, self.order, self.range, sought) = (scope, order, range, id)
  }

  package func run(in vault: Vault) throws -> Reply {
    try vault.catalog.read { snapshot in
      let rows = try scope.rows(by: order, in: snapshot)
      let id = sought.flatMap { Identifier(hex: $0.utf8) }
      return Reply(
        items: try rows[range.clamped(to: rows.indices)].map { try snapshot.describe($0.entry) },
        total: rows.count, position: id.flatMap { id in rows.firstIndex { $0.id == id } })
    }
  }
}
