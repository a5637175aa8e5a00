import CofferBlocks
import CofferCrypto
import CofferSystem

/// Making, opening and replacing a vault's slots.
extension Vault {
  /// Gives the vault a new password. No item or file is touched, and whenever this is cut short,
  /// exactly one of the two passwords opens the vault.
  ///
  /// It ends PIN and fingerprint unlock. Copies of the store made earlier still open with the old
  /// password.
  public func changePassword(to password: Password) throws {
    try translatingErrors {
      try password.validate()
      let keys = store.keys(of: try store.judge(password, at: [door], isGuess: false).first)
      try write { catalog in
        try catalog.requireComplete(to: "change the password")
        let found = try keys.find(in: heap).map(\.name).filter {
          !catalog.shared.retired.contains($0)
        }
        guard found.isEmpty else {
          let isOwn = catalog.shared.slots.flatMap(\.copies).contains(where: found.contains)
          throw CofferError(
            .conflict,
            (isOwn ? "That is the vault's password already." : "That password is in use.")
              + " Choose another.")
        }
        try replaceSlot(with: keys, in: &catalog) {
          $0.shared.retireSlots(of: QuickUnlock.allCases.map(\.purpose))
        }
      }
      state.opener.withLock { $0 = keys }
      // They go whichever vault they open, or their staying would show that it is another.
      for method in QuickUnlock.allCases { try? store.removeEntry(of: method, at: door) }
    }
  }

  /// Writes an empty vault. The caller holds the catalog lock exclusively.
  static func create(in heap: Heap, with keys: SlotKeys, cipher: Cipher) throws {
    let storage = Storage(heap: heap, keyring: Keyring(), cipher: cipher)
    let copies = keys.mint()
    var ledger = Ledger(in: storage)
    ledger.slots = [Slot(purpose: keys.purpose, copies: copies.map(\.name))]
    _ = try ledger.commit()
    try keys.write(storage.keyring, as: copies, in: heap)
  }

  /// Opens the vault whose slot `keys` find. Nil if they find none that is in force.
  init?(opening store: Store, at door: Door, with keys: SlotKeys) throws {
    let heap = store.heap(door.header.geometry)
    let opened = try heap.holding(.catalog, exclusively: false, store.monitor) {
      try keys.open(in: heap, store.monitor)
    }
    guard let (keyring, _, found) = opened else { return nil }
    self.init(
      monitor: store.monitor, store: store, door: door,
      storage: Storage(heap: heap, keyring: keyring, cipher: store.environment.cipher),
      state: State(opener: keys))

    let (isRetired, needsCommit) = try read { catalog in
      let isListed = catalog.shared.slots.flatMap(\.copies).contains(where: found.contains)
      // Only a password's slot is taken in again when it comes back from a backup.
      let isRetired =
        try !isListed && catalog.shared.lostRoots.isEmpty
        && (keys.purpose != .password
          || catalog.shared.hasPasswordSlot()
            && found.allSatisfy { try catalog.shared.retired.contains($0) || !heap.contains($0) })
      return (isRetired, catalog.isUnsettled || !(isListed || isRetired))
    }
    if needsCommit {
      settle(adopting: isRetired ? nil : Slot(purpose: keys.purpose, copies: found))
    }
    if isRetired { return nil }
  }

  /// The keys at hand that can check and write a slot: those that opened the vault, and the
  /// recovery phrase's.
  func slotKeys(for slot: Slot, in catalog: Catalog) throws -> SlotKeys? {
    let keys =
      slot.purpose == .recovery ? try recoveryKeys(in: catalog) : state.opener.withLock { $0 }
    return slot.copies.allSatisfy { keys?.recognize($0) != nil } ? keys : nil
  }

  /// Writes a new slot for `keys`, and retires the others of its purpose.
  ///
  /// The first commit records the new names as retired, so that a crash leaves no slot that the
  /// root does not know. The second is the switch.
  ///
  /// - Parameter alongside: Makes the changes that take effect with the switch.
  func replaceSlot(
    with keys: SlotKeys, in catalog: inout Catalog,
    alongside: (inout Catalog) throws -> Void = { _ in }
  ) throws {
    let copies = keys.mint()
    let slot = Slot(purpose: keys.purpose, copies: copies.map(\.name))
    catalog.shared.retired += slot.copies
    try commit(&catalog)
    do {
      catalog.shared.isChanged = true
      try keys.write(storage.keyring, as: copies, in: heap)
      catalog.shared.retireSlots(of: [slot.purpose])
      catalog.shared.slots.append(slot)
      try alongside(&catalog)
      try commit(&catalog)
    } catch  where !(error is UnsettledCommit) {
      // What cannot be removed now is retired, and goes at the next unlock.
      try? heap.remove(slot.copies, durably: true)
      throw error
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
