import CofferCrypto
import CofferLedger

extension Snapshot {
  /// The keys that write the recovery slot, if the vault has one.
  package func recoveryKeys(at keyed: KeyedHeader) throws -> SlotKeys? {
    try shared.recoveryRecipient.map { SlotKeys($0, at: keyed, cipher: shared.storage.keys.cipher) }
  }
}

extension Transaction {
  /// Gives this store the slot of a phrase that was set elsewhere, or removes that of one revoked.
  package mutating func keepRecoverySlotCurrent(at keyed: KeyedHeader) throws {
    guard let keys = try snapshot.recoveryKeys(at: keyed) else {
      return try retireSlots(of: [.recovery])
    }
    let stamps = snapshot.shared.slots.filter { $0.purpose == .recovery }.map(\.stamp)
    guard stamps != [keys.recipient?.stamp(in: snapshot.keyring.epoch)] else { return }
    try replaceSlots(with: [keys])
  }
}
