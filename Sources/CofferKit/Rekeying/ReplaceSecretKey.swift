import CofferCrypto
import CofferLedger

/// Gives the store new words, and this vault a new key under them. The store keeps the former words
/// sealed under the new ones, and any other vault in it moves on when it is next opened.
package struct ReplaceSecretKey: KeyChange {
  private let secretKey: SecretKey
  private let password: Password
  private let phrases: PhraseDecisions

  /// - Parameter password: The vault's, which stays.
  package init(with secretKey: SecretKey, password: Password, phrases: PhraseDecisions = [:]) {
    (self.secretKey, self.password, self.phrases) = (secretKey, password, phrases)
  }

  package func commit(in vault: Vault, _ delivery: KeyDelivery) throws -> [SyncReport] {
    try vault.check(password)
    var (change, earlier) = try KeySwitch.prepare(vault, to: password, phrases: phrases, delivery)
    // A vault that has joined from another store's remote leaves that store's words too.
    let secrets = try vault.catalog.read(\.shared.remotes).map {
      try $0.ticket(in: vault.storage.keyring).keyed.secret
    }
    (change.mayStay, change.replacedSecrets) = (true, (secrets, secretKey.secret))
    try vault.store.replaceSecret(of: vault.keyed, with: secretKey.secret) { keyed in
      change.keyed = keyed
      try change.commit()
    }
    return earlier
  }
}
