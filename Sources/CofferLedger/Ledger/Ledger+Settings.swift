import CofferCrypto
import CofferModel

/// What belongs to the vault as a whole is in one record, which has the vault's id.
extension Ledger {
  package var settings: Record? { get throws { try entries[storage.keyring.vault]?.record } }

  /// Tells the password of this store's slots from the vault's earlier and later ones.
  package var passwordStamp: Identifier { slots.first { $0.purpose == .password }?.stamp ?? .zero }

  /// The stamp of the password that was set last, on any device.
  package var newestPasswordStamp: Identifier {
    get throws { try settings?.identifier(Field.password) ?? .zero }
  }

  package var isPasswordOutdated: Bool { get throws { try passwordStamp != newestPasswordStamp } }

  package var recoveryRecipient: RecoveryRecipient? {
    get throws {
      try settings?[Field.recoveryKey].map { RecoveryRecipient(publicKey: Array($0.data)) }
    }
  }
}
