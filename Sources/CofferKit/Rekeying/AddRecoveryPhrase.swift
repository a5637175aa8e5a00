import CofferCatalog
import CofferLedger

/// Has a phrase open a vault that has none.
package struct AddRecoveryPhrase: KeyChange {
  private let phrase: RecoveryPhrase

  package init(_ phrase: RecoveryPhrase) { self.phrase = phrase }

  package func commit(in vault: Vault, _ delivery: KeyDelivery) throws -> [SyncReport] {
    let new = try phrase.made(in: vault)
    try vault.catalog.write { transaction in
      try transaction.snapshot.requireComplete(to: "add a recovery phrase")
      guard try transaction.snapshot.shared.phrases.isEmpty else {
        throw CofferError.changedMeanwhile
      }
      let keys = SlotKeys(new.recipient, at: vault.keyed, cipher: vault.store.environment.cipher)
      try transaction.replaceSlots(with: [keys]) { try $0.grant([new], in: vault.storage.keyring) }
    }
    return []
  }
}

extension RecoveryPhrase {
  func made(in vault: Vault) throws -> Phrase {
    Phrase(try key.recipient, made: vault.now, maker: try vault.catalog.read(\.shared.ownDevice))
  }
}
