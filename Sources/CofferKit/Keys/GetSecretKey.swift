/// The words of the store's Secret Key. An agent gives them only on fresh proof.
package struct GetSecretKey: VaultRequest, WireRequest {
  package static let name = "keys.secret-key"
  package static let policy = Policy.use

  package init() {}

  package func run(in vault: Vault) throws -> [String] {
    guard vault.assurance != .unproven else {
      throw CofferError.proofNeeded.introduced(by: "You asked for the Secret Key.")
    }
    return vault.secretKey.words
  }
}
