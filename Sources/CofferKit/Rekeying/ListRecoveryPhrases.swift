import CofferCatalog

/// The recovery phrases that open the vault, the oldest first.
package struct ListRecoveryPhrases: VaultRequest, WireRequest {
  package static let name = "keys.phrases"
  package static let policy = Policy.use

  package init() {}

  package func run(in vault: Vault) throws -> [PhraseStatus] {
    try vault.catalog.read { try $0.shared.phrases.map($0.describe) }
  }
}
