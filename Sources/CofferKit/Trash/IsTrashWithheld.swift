import CofferCatalog

/// Whether the trash has more to show once the vault's password has been given.
package struct IsTrashWithheld: VaultRequest, WireRequest {
  package static let name = "trash.is-withheld"
  package static let policy = Policy.use

  package init() {}

  package func run(in vault: Vault) throws -> Bool {
    try vault.catalog.read { try OwnTrash($0, isProven: vault.isProven).withheld > 0 }
  }
}
