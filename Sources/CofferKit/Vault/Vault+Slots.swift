import CofferBlocks
import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSystem

/// Making, opening and replacing a vault's slots.
extension Vault {
  /// Writes an empty vault.
  static func create(in heap: Heap, with keys: SlotKeys, cipher: Cipher, _ access: WriteAccess)
    throws
  {
    let storage = Storage(heap: heap, keyring: Keyring(), cipher: cipher)
    try create(from: Ledger(in: storage), with: keys, stamp: .zero, access)
  }

  /// Writes the root of a ledger that no password leads to, and then the slot of one.
  static func create(
    from start: Ledger, with keys: SlotKeys, stamp: Identifier, _ access: WriteAccess
  )
    throws
  {
    let copies = keys.mint()
    var ledger = start
    ledger.retireSlots(of: [keys.purpose])
    ledger.add(Slot(purpose: keys.purpose, copies: copies.map(\.name), stamp: stamp))
    _ = try ledger.commit(access)
    try ledger.storage.writeBeacons()
    try keys.write(ledger.storage.keyring, as: copies, in: ledger.storage.heap)
  }

  /// - Parameter opener: Nil if the keys come from an archive, and from no slot.
  init(_ store: Store, at door: Door, keyring: Keyring, opener: SlotKeys?, _ monitor: Monitor) {
    let cipher = store.environment.cipher
    let catalog = Catalog(
      in: Storage(heap: store.heap(door.header.geometry), keyring: keyring, cipher: cipher),
      reserve: store.reserve(door.header),
      on: ThisDevice(of: store, usesKeystore: door.isRemembered))
    self.init(
      monitor: monitor, isProven: opener?.purpose == .password || opener?.purpose == .recovery,
      store: store, door: door, catalog: catalog,
      state: State(opener: opener ?? SlotKeys(.random(), purpose: .password, cipher: cipher)))
  }

  /// Opens the vault whose slot `keys` find. Nil if they find none that is in force.
  init?(opening store: Store, at door: Door, with keys: SlotKeys) throws {
    let heap = store.heap(door.header.geometry)
    let opened = try heap.holding(.catalog, exclusively: false, store.monitor) {
      try keys.open(in: heap, store.monitor)
    }
    guard let (keyring, _, found) = opened else { return nil }
    self.init(store, at: door, keyring: keyring, opener: keys, store.monitor)
    do { guard try admit(found, of: keys.purpose) else { return nil } } catch let error
      as CofferError
      where error == .rekeyed
    { return nil }
    try tidy()
  }

  /// Whether the slots that were found are in force. It tidies up after a crash, too.
  private func admit(_ found: [BlockName], of purpose: Slot.Purpose) throws -> Bool {
    let (isRetired, needsCommit) = try catalog.holding(exclusively: false, monitor) { snapshot in
      let isListed = snapshot.shared.slots.flatMap(\.copies).contains(where: found.contains)
      // Only a password's slot is taken in again when it comes back from a backup.
      let isRetired =
        try !isListed && snapshot.shared.lostRoots.isEmpty
        && (purpose != .password
          || snapshot.shared.hasPasswordSlot()
            && found.allSatisfy { try snapshot.shared.retired.contains($0) || !heap.contains($0) })
      // A root under a key that never came into force would shut the vault's password out.
      if isRetired, try !storage.findRoots().contains(where: { $0.epoch == storage.keyring.epoch })
      {
        return (true, false)
      }
      return (
        isRetired, snapshot.isUnsettled || !(isListed || isRetired)
      )
    }
    if needsCommit { settle(adopting: isRetired ? nil : Slot(purpose: purpose, copies: found)) }
    return !isRetired
  }

  /// The keys at hand that can check and write a slot: those that opened the vault, and the
  /// recovery phrase's.
  func slotKeys(for slot: Slot, in snapshot: Snapshot) throws -> SlotKeys? {
    let keys =
      slot.purpose == .recovery ? try recoveryKeys(in: snapshot) : state.opener.withLock { $0 }
    return slot.copies.allSatisfy { keys?.recognize($0) != nil } ? keys : nil
  }

  /// Finishes what a crash cut short, and lists a slot that came back from a backup. A store that
  /// cannot be written to still opens.
  private func settle(adopting slot: Slot?) {
    do {
      try write { transaction in
        let listed = transaction.snapshot.shared.slots.flatMap(\.copies)
        if let slot, !listed.contains(where: slot.copies.contains) { try transaction.add(slot) }
      }
    } catch {
      monitor.notice("The remains of an interrupted change could not be tidied away. \(error)")
    }
  }
}
