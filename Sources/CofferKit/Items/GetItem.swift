import CofferCatalog

/// The item or folder at a path.
package struct GetItem: VaultRequest, WireRequest {
  package static let name = "item.get"
  package static let policy = Policy.use

  private let path: ItemPath

  package init(at path: ItemPath) { self.path = path }

  package func run(in vault: Vault) throws -> Item {
    try vault.catalog.read { try $0.describe($0.target(path)[0]) }
  }
}
