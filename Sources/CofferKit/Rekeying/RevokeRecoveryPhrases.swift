import CofferLedger

/// Ends every recovery phrase, those that other devices are making too, by replacing the vault's key.
package struct RevokeRecoveryPhrases: KeyChange {
  private let password: Password
  private let replacement: RecoveryPhrase?

  /// - Parameter password: The vault's, which stays.
  package init(password: Password, replacement: RecoveryPhrase? = nil) {
    (self.password, self.replacement) = (password, replacement)
  }

  package func commit(in vault: Vault, _ delivery: KeyDelivery) throws -> [SyncReport] {
    try vault.check(password)
    var (change, earlier) = try KeySwitch.prepare(vault, to: password, phrases: nil, delivery)
    (change.mayStay, change.phrases) = (
      true, try replacement.map { [try $0.made(in: vault)] } ?? []
    )
    try change.commit()
    return earlier
  }
}
