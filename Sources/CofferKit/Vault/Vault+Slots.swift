import CofferBlocks
import CofferCrypto
import CofferSystem

/// Making, opening and replacing a vault's slots.
extension Vault {
  /// Writes an empty vault. The caller holds the catalog lock exclusively.
  static func create(in heap: Heap, with keys: SlotKeys, cipher: Cipher) throws {
    let storage = Storage(heap: heap, keyring: Keyring(), cipher: cipher)
    try create(from: Ledger(in: storage), with: keys, stamp: .zero)
  }

  /// Writes the root of a ledger that no password leads to, and then the slot of one.
  static func create(from start: Ledger, with keys: SlotKeys, stamp: Identifier) throws {
    let copies = keys.mint()
    var ledger = start
    ledger.retireSlots(of: [keys.purpose])
    ledger.slots.append(Slot(purpose: keys.purpose, copies: copies.map(\.name), stamp: stamp))
    _ = try ledger.commit()
    try ledger.storage.writeBeacons()
    try keys.write(ledger.storage.keyring, as: copies, in: ledger.storage.heap)
  }

  /// - Parameter opener: Nil if the keys come from an archive, and from no slot.
  init(_ store: Store, at door: Door, keyring: Keyring, opener: SlotKeys?, _ monitor: Monitor) {
    let cipher = store.environment.cipher
    self.init(
      monitor: monitor, store: store, door: door,
      storage: Storage(heap: store.heap(door.header.geometry), keyring: keyring, cipher: cipher),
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
  }

  /// Whether the slots that were found are in force. It tidies up after a crash, too.
  private func admit(_ found: [BlockName], of purpose: Slot.Purpose) throws -> Bool {
    let (isRetired, needsCommit) = try withCatalog(exclusively: false) { catalog in
      let isListed = catalog.shared.slots.flatMap(\.copies).contains(where: found.contains)
      // Only a password's slot is taken in again when it comes back from a backup.
      let isRetired =
        try !isListed && catalog.shared.lostRoots.isEmpty
        && (purpose != .password
          || catalog.shared.hasPasswordSlot()
            && found.allSatisfy { try catalog.shared.retired.contains($0) || !heap.contains($0) })
      // A root under a key that never came into force would shut the vault's password out.
      if isRetired, try !storage.findRoots().contains(where: { $0.epoch == storage.keyring.epoch })
      {
        return (true, false)
      }
      return (
        isRetired, catalog.isUnsettled || !catalog.finished.isEmpty || !(isListed || isRetired)
      )
    }
    if needsCommit { settle(adopting: isRetired ? nil : Slot(purpose: purpose, copies: found)) }
    return !isRetired
  }

  /// The keys at hand that can check and write a slot: those that opened the vault, and the
  /// recovery phrase's.
  func slotKeys(for slot: Slot, in catalog: Catalog) throws -> SlotKeys? {
    let keys =
      slot.purpose == .recovery ? try recoveryKeys(in: catalog) : state.opener.withLock { $0 }
    return slot.copies.allSatisfy { keys?.recognize($0) != nil } ? keys : nil
  }

  /// Writes a new slot for each of `all`, and retires the others of its purpose.
  ///
  /// The first commit records the new names as retired, so that a crash leaves no slot or beacon
  /// that the root does not know. The second is the switch.
  ///
  /// - Parameters:
  ///   - newKeys: What the slots hold, if not the present keys.
  ///   - stamp: That of the password, if it is a new one.
  ///   - alongside: Makes the changes that take effect with the switch.
  func replaceSlots(
    with all: [SlotKeys], holding newKeys: Keyring? = nil, stamp: Identifier? = nil,
    in catalog: inout Catalog, alongside: (inout Catalog) throws -> Void = { _ in }
  ) throws {
    let next = Storage(heap: heap, keyring: newKeys ?? storage.keyring, cipher: storage.keys.cipher)
    let stamp = stamp ?? catalog.shared.passwordStamp
    let new = all.map { (keys: $0, copies: $0.mint()) }
    let known = storage.keys.beacons
    let names = new.flatMap(\.copies).map(\.name) + next.keys.beacons.filter { !known.contains($0) }
    catalog.shared.retired += names
    try commit(&catalog)
    do {
      catalog.shared.isChanged = true
      catalog.shared.retired.removeAll(where: names.contains)
      try next.writeBeacons()
      for (keys, copies) in new {
        try keys.write(next.keyring, as: copies, in: heap)
        catalog.shared.retireSlots(of: [keys.purpose])
        catalog.shared.slots.append(
          Slot(
            purpose: keys.purpose, copies: copies.map(\.name),
            stamp: keys.recipient?.stamp(in: next.keyring.epoch) ?? stamp))
      }
      try alongside(&catalog)
      try commit(&catalog)
    } catch let cause where !(cause is UnsettledCommit) {
      do { try heap.remove(names, durably: true) } catch {
        monitor.notice("An unused key slot stays in the store until the next unlock. \(error)")
      }
      throw cause
    }
  }

  /// Finishes what a crash cut short, and lists a slot that came back from a backup. A store that
  /// cannot be written to still opens.
  private func settle(adopting slot: Slot?) {
    do {
      try write { catalog in
        if let slot, !catalog.shared.slots.flatMap(\.copies).contains(where: slot.copies.contains) {
          catalog.shared.slots.append(slot)
          catalog.shared.retired.removeAll(where: slot.copies.contains)
          catalog.shared.isChanged = true
        }
      }
    } catch {
      monitor.notice("The remains of an interrupted change could not be tidied away. \(error)")
    }
  }
}
