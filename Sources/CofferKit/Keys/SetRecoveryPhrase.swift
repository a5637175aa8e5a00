import CofferCatalog
import CofferLedger

/// Has a phrase open the vault, and revokes any earlier one.
package struct SetRecoveryPhrase: VaultRequest {
  package static let policy = Policy.needsPassword

  /// Nil only revokes.
  private let phrase: RecoveryPhrase?

  package init(_ phrase: RecoveryPhrase?) { self.phrase = phrase }

  package func run(in vault: Vault) throws {
    try vault.catalog.write { transaction in
      try transaction.snapshot.requireComplete(to: "change the recovery phrase")
      guard let recipient = try phrase?.key.recipient else {
        try transaction.retireSlots(of: [.recovery])
        guard try transaction.snapshot.shared.recoveryRecipient != nil else { return }
        return try transaction.changeSettings([Field.recoveryKey: nil])
      }
      let keys = SlotKeys(recipient, at: vault.keyed, cipher: vault.store.environment.cipher)
      try transaction.replaceSlots(with: [keys]) {
        try $0.changeSettings([Field.recoveryKey: recipient.publicKey])
      }
    }
  }
}
