import CofferCrypto
import CofferSystem

// What belongs to the vault as a whole is in one record, which has the vault's id.

extension Ledger {
  /// Tells the password of this store's slots from the vault's earlier and later ones.
  var passwordStamp: Identifier { slots.first { $0.purpose == .password }?.stamp ?? .zero }

  /// The stamp of the password that was set last, on any device.
  var newestPasswordStamp: Identifier {
    get throws { try settings?.identifier(Field.password) ?? .zero }
  }

  var isPasswordOutdated: Bool { get throws { try passwordStamp != newestPasswordStamp } }

  var recoveryRecipient: RecoveryRecipient? {
    get throws {
      try settings?[Field.recoveryKey].map { RecoveryRecipient(publicKey: Array($0.data)) }
    }
  }

  fileprivate var settings: Record? { get throws { try entries[storage.keyring.vault]?.record } }
}

extension Vault {
  /// Sets fields of the settings, even to what they hold already, or with nil clears them.
  func changeSettings(in catalog: inout Catalog, _ values: [Name: [UInt8]?]) throws {
    var record =
      try catalog.shared.settings ?? Record(id: storage.keyring.vault, type: .settings)
    record.change(
      values.sorted { $0.key < $1.key }.map { field, data in
        Value(field: field, form: data == nil ? .cleared : .open, data: (data ?? [])[...])
      }, at: now)
    try catalog.save(record)
  }
}
