import CofferBlocks
import CofferCredentials
import CofferCrypto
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
    try write { catalog in
      try catalog.requireComplete(to: "change the recovery phrase")
      guard let recipient = try phrase?.key.recipient else {
        catalog.shared.retireSlots(of: [.recovery])
        return try changeSettings(in: &catalog) { $0.clear(Field.recoveryKey) }
      }
      try replaceSlot(
        with: SlotKeys(recipient, at: door, cipher: store.environment.cipher), in: &catalog
      ) { catalog in
        try changeSettings(in: &catalog) { $0.set(Field.recoveryKey, open: recipient.publicKey) }
      }
    }
  }

  /// The keys that write the recovery slot, if the vault has one.
  func recoveryKeys(in catalog: Catalog) throws -> SlotKeys? {
    try catalog.tree.entries[storage.keyring.vault]?.record[Field.recoveryKey].map {
      SlotKeys(
        RecoveryRecipient(publicKey: Array($0.data)), at: door, cipher: store.environment.cipher)
    }
  }

  /// Edits the record that holds what belongs to the vault as a whole. It has the vault's id.
  private func changeSettings(in catalog: inout Catalog, _ change: (inout OpenRecord) -> Void)
    throws
  {
    let id = storage.keyring.vault
    var open = OpenRecord(
      try catalog.tree.entries[id]?.record ?? Record(id: id, type: .settings),
      keyring: storage.keyring)
    change(&open)
    if open.isChanged { try catalog.save(open.finish(at: now)) }
  }
}

extension Store {
  /// Opens the vault of a recovery phrase, and has this device remember the Secret Key, which the
  /// slot holds. The caller goes on to set a new password.
  package func recover(with phrase: RecoveryPhrase) throws -> Vault {
    try translatingErrors {
      let key = try phrase.key
      for header in try soundHeaders().headers {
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
