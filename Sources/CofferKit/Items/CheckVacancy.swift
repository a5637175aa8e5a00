import CofferCatalog

/// Throws what ``AddItem`` would for a path, so that nobody types a secret in vain.
package struct CheckVacancy: VaultRequest, WireRequest {
  package static let name = "item.check-vacancy"
  package static let policy = Policy.use

  private let path: ItemPath
  private let replacing: Bool

  package init(of path: ItemPath, replacing: Bool) {
    (self.path, self.replacing) = (path, replacing)
  }

  package func run(in vault: Vault) throws {
    try vault.catalog.read { _ = try $0.occupants(of: path, replacing: replacing) }
  }
}
