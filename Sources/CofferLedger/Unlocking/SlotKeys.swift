import CofferBlocks
import CofferCrypto
import CofferModel
import CofferSystem

/// The keys that find, open and write the slots of one password, PIN, fingerprint or phrase.
package struct SlotKeys: Sendable {
  /// What a slot holds, and the names of the copies that were found.
  package typealias Contents = (keyring: Keyring, secret: StoreSecret?, copies: [BlockName])

  private enum Wrapping {
    case kek(Key<Role.Sealing>)
    /// Writes a recovery slot, which holds the Secret Key too, and cannot open it.
    case recipient(RecoveryRecipient, StoreSecret)
    case recovery(RecoveryKey)
  }

  package let purpose: Slot.Purpose
  package let master: Key<Role.Master>
  private let blocks: BlockKeys
  private var wrapping: Wrapping

  package init(_ master: Key<Role.Master>, purpose: Slot.Purpose, cipher: Cipher) {
    (self.purpose, self.master) = (purpose, master)
    blocks = BlockKeys(
      naming: master.slotNaming, epochs: [(.zero, master.slotBlocks)], cipher: cipher)
    wrapping = .kek(master.kek)
  }

  package init(_ recipient: RecoveryRecipient, at keyed: KeyedHeader, cipher: Cipher) {
    self.init(recipient.master(salt: keyed.header.salt), purpose: .recovery, cipher: cipher)
    wrapping = .recipient(recipient, keyed.secret)
  }

  package init(_ key: RecoveryKey, salt: [UInt8], cipher: Cipher) {
    self.init(key.recipient.master(salt: salt), purpose: .recovery, cipher: cipher)
    wrapping = .recovery(key)
  }

  /// The slots that bear these keys' mark. None means that the password is wrong.
  package func find(in heap: Heap) throws -> [Block] { try heap.find(.slot, of: blocks) }

  package func recognize(_ name: BlockName) -> Block? { blocks.recognize(name, as: [.slot]) }

  package var folders: [UInt8] { blocks.folders(for: .slot) }

  /// The phrase's public half, if these keys write a recovery slot.
  package var recipient: RecoveryRecipient? {
    if case .recipient(let recipient, _) = wrapping { recipient } else { nil }
  }

  package func mint() -> [Block] { blocks.mintPair(.slot) }

  /// Nil if there is no such slot. The caller holds the catalog lock.
  package func open(in heap: Heap, _ monitor: Monitor) throws -> Contents? {
    let found = try find(in: heap)
    guard !found.isEmpty else { return nil }
    let reader = BlockReader(heap)
    let sound = try found.compactMap {
      slot -> (name: BlockName, keyring: Keyring, secret: StoreSecret?)? in
      do {
        let (keyring, secret) = try unwrap(reader.message(in: slot))
        return (slot.name, keyring, secret)
      } catch is BlockDamage { return nil }
    }
    .sorted { $0.keyring.epochCount > $1.keyring.epochCount }
    guard var chosen = sound.first else {
      throw CofferError(
        .damaged,
        "The \(purpose.name) is right, but both copies of its key slot are damaged. Copy the store's files back from a backup."
      )
    }
    if sound.count < found.count {
      monitor.tell(Message("One copy of the key slot is damaged.", remedy: .repair))
    }
    // Around a change of key there are slots of both. A key is in force once a root lists its slot.
    if sound.contains(where: { $0.keyring.epoch != chosen.keyring.epoch }) {
      let storage = Storage(heap: heap, keyring: chosen.keyring, cipher: blocks.cipher)
      let listed = try Ledger(reading: storage).slots.flatMap(\.copies)
      chosen = sound.first { listed.contains($0.name) } ?? chosen
    }
    return (chosen.keyring, chosen.secret, found.map(\.name))
  }

  /// Writes both copies, and reads each back from the disk.
  package func write(_ keyring: Keyring, as copies: [Block], in heap: Heap) throws {
    let message = try wrap(keyring)
    try heap.write(message, as: copies)
    for copy in copies where try BlockReader(heap, fromDisk: true).message(in: copy) != message {
      throw Unauthentic()
    }
  }

  package func wrap(_ keyring: Keyring) throws -> [UInt8] {
    switch wrapping {
    case .kek(let kek):
      return keyring.wrapped(under: kek)
    case .recipient(let recipient, let secret):
      let (kek, ephemeral) = try recipient.newKEK()
      return ByteWriter.encode {
        $0.blob(ephemeral)
        $0.blob(kek.wrap(secret, in: Context("secret-key-v1")))
        $0.raw(keyring.wrapped(under: kek))
      }
    case .recovery:
      throw Unauthentic()
    }
  }

  package func unwrap(_ message: [UInt8]) throws -> (Keyring, StoreSecret?) {
    switch wrapping {
    case .kek(let kek):
      return (try Keyring(unwrapping: message, under: kek), nil)
    case .recovery(let key):
      var reader = ByteReader(message[...])
      let kek = try key.kek(ephemeral: Array(reader.blob()))
      let secret = try kek.unwrapStoreSecret(Array(reader.blob()), in: Context("secret-key-v1"))
      return (try Keyring(unwrapping: Array(reader.rest), under: kek), secret)
    case .recipient:
      throw Unauthentic()
    }
  }
}

extension SlotKeys {
  package init(_ ticket: Ticket, cipher: Cipher) {
    self.init(ticket.master, purpose: ticket.purpose, cipher: cipher)
  }
}
