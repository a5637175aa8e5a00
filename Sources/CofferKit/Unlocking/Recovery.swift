import CofferBlocks
import CofferCatalog
import CofferCredentials
import CofferCrypto
import CofferLedger
import CofferSystem

/// Twenty-four words that open one vault on any device, with no password and no Secret Key.
package struct RecoveryPhrase: Sendable {
  private let entropy: SecretBytes

  package init() { entropy = .random(count: 32) }

  package init(words: SecretBytes) throws {
    do { entropy = try Mnemonic.entropy(of: words, counts: [24]) } catch {
      throw CofferError(.invalid, "That is not a recovery phrase. \(error)")
    }
  }

  package var words: [String] { Mnemonic.words(for: entropy) }

  fileprivate var key: RecoveryKey { get throws { try RecoveryKey(entropy: entropy) } }
}

extension Vault {
  package var hasRecoveryPhrase: Bool {
    get throws { try read { try recoveryKeys(in: $0) != nil } }
  }

  /// Has `phrase` open this vault, and revokes any earlier one. With nil, it only revokes.
  package func setRecoveryPhrase(_ phrase: RecoveryPhrase?) throws {
    try write { transaction in
      try transaction.snapshot.requireComplete(to: "change the recovery phrase")
      guard let recipient = try phrase?.key.recipient else {
        try transaction.retireSlots(of: [.recovery])
        guard try transaction.snapshot.shared.recoveryRecipient != nil else { return }
        return try transaction.changeSettings([Field.recoveryKey: nil])
      }
      let keys = SlotKeys(recipient, at: door, cipher: store.environment.cipher)
      try transaction.replaceSlots(with: [keys]) {
        try $0.changeSettings([Field.recoveryKey: recipient.publicKey])
      }
    }
  }

  /// The keys that write the recovery slot, if the vault has one.
  func recoveryKeys(in snapshot: Snapshot) throws -> SlotKeys? {
    try snapshot.shared.recoveryRecipient.map {
      SlotKeys($0, at: door, cipher: store.environment.cipher)
    }
  }

  /// Gives this store the slot of a phrase that was set elsewhere, or removes that of one revoked.
  func keepRecoverySlotCurrent(in transaction: inout Transaction) throws {
    guard let keys = try recoveryKeys(in: transaction.snapshot) else {
      return try transaction.retireSlots(of: [.recovery])
    }
    let stamps = transaction.snapshot.shared.slots.filter { $0.purpose == .recovery }.map(\.stamp)
    guard stamps != [keys.recipient?.stamp(in: storage.keyring.epoch)] else { return }
    try transaction.replaceSlots(with: [keys])
  }
}

extension Store {
  /// Opens the vault of a recovery phrase, and has this device remember the Secret Key, which the
  /// slot holds. The caller goes on to set a new password.
  package func recover(with phrase: RecoveryPhrase) throws -> Vault {
    try translatingErrors {
      let key = try phrase.key
      for header in try upgradedHeaders().headers {
        let keys = SlotKeys(key, salt: header.salt, cipher: environment.cipher)
        let heap = heap(header.geometry)
        let found = try heap.holding(.catalog, exclusively: false, monitor) {
          try keys.open(in: heap, monitor)
        }
        guard let secret = found?.secret, header.belongs(to: secret) else { continue }
        let door = Door(header: header, secret: secret)
        guard let vault = try Vault(opening: self, at: door, with: keys) else { continue }
        do { try remember(door) } catch {
          monitor.notice(
            "This device could not remember the Secret Key, so keep its words at hand. \(error)")
        }
        return vault
      }
      throw Slot.Purpose.recovery.refusal
    }
  }
}
