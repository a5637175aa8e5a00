import CofferCatalog
import CofferLedger

/// Adds logins without attachments in one commit. All are added, or none is. It fills the vaults of
/// tests and benchmarks.
package struct AddLogins: VaultRequest {
  package static let policy = Policy.use

  private let logins: [(path: ItemPath, changes: [Change])]

  package init(_ logins: [(path: ItemPath, changes: [Change])]) { self.logins = logins }

  package func run(in vault: Vault) throws {
    try vault.catalog.write { transaction in
      for (path, changes) in logins {
        _ = try Editor(vault: vault).add(
          path, type: .login, changes, [:], in: Protection(), replacing: false, to: &transaction)
      }
    }
  }
}
