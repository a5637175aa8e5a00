/// The words of the store's Secret Key.
package struct GetSecretKey: VaultRequest, WireRequest {
  package static let name = "keys.secret-key"
  package static let policy = Policy.use

  package init() {}

  package func run(in vault: Vault) throws -> [String] {
    vault.secretKey.words
  }
}
