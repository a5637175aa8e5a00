import CofferCatalog

/// Whether a recovery phrase opens the vault.
package struct HasRecoveryPhrase: VaultRequest {
  package static let policy = Policy.use

  package init() {}

  package func run(in vault: Vault) throws -> Bool {
    try vault.catalog.read { try $0.shared.recoveryRecipient != nil }
  }
}
