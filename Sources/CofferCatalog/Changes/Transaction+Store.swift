import CofferBlocks
import CofferCrypto
import CofferLedger
import CofferModel
import CofferSystem

/// Changes that are to no item: slots, settings, remotes and ledgers.
extension Transaction {
  /// Sets fields of the settings, even to what they hold already, or with nil clears them.
  package mutating func changeSettings(_ values: [Name: [UInt8]?]) throws {
    var record = try snapshot.shared.settings ?? Record(id: snapshot.keyring.vault, type: .settings)
    record.change(
      values.sorted { $0.key < $1.key }.map { field, data in
        Value(field: field, form: data == nil ? .cleared : .open, data: (data ?? [])[...])
      }, at: now)
    try change(.shared) { try $0.save(record) }
  }

  package mutating func setRemotes(_ remotes: [Remote]) throws {
    try change(.shared) { $0.setRemotes(remotes) }
  }

  package mutating func hear(of peer: Peer) throws { try change(.shared) { $0.hear(of: [peer]) } }

  package mutating func setState(_ state: (some StoreState)?) throws {
    try change(.shared) { try $0.setState(state) }
  }

  /// Has the commit write a root, and with `segments` every segment too, whatever has changed.
  package mutating func renew(_ side: Side = .shared, segments: Bool = false) throws {
    try change(side) { $0.renew(segments: segments) }
  }

  // MARK: Slots

  /// Lists a slot that is in the store.
  package mutating func add(_ slot: Slot) throws { try change(.shared) { $0.add(slot) } }

  package mutating func retireSlots(of purposes: [Slot.Purpose]) throws {
    try change(.shared) { $0.retireSlots(of: purposes) }
  }

  /// Writes a new slot for each of `all`, and retires the others of its purpose.
  ///
  /// The first commit records the new names as retired, so that a crash leaves no slot or sign
  /// that the root does not know. The second is the switch.
  ///
  /// - Parameters:
  ///   - newKeys: What the slots hold, if not the present keys.
  ///   - stamp: That of the password, if it is a new one.
  ///   - alongside: Makes the changes that take effect with the switch.
  package mutating func replaceSlots(
    with all: [SlotKeys], holding newKeys: Keyring? = nil, stamp: Identifier? = nil,
    alongside: (inout Transaction) throws -> Void = { _ in }
  ) throws {
    let storage = snapshot.shared.storage
    let heap = storage.heap
    let next = Storage(heap: heap, keyring: newKeys ?? storage.keyring, cipher: storage.keys.cipher)
    let stamp = stamp ?? snapshot.shared.passwordStamp
    let new = all.map { (keys: $0, copies: $0.mint()) }
    let known = storage.signs.own
    let names = new.flatMap(\.copies).map(\.name) + next.signs.own.filter { !known.contains($0) }
    try change(.shared) { $0.retire(names) }
    try commit()
    do {
      try change(.shared) { $0.reinstate(names) }
      try next.writeSigns()
      try retireSlots(of: all.map(\.purpose))
      for (keys, copies) in new {
        try keys.write(next.keyring, as: copies, in: heap)
        let stamp = keys.recipient?.stamp(in: next.keyring.epoch) ?? stamp
        try add(Slot(purpose: keys.purpose, copies: copies.map(\.name), stamp: stamp))
      }
      try alongside(&self)
      try commit()
    } catch let cause where !(cause is UnsettledCommit) {
      do { try heap.remove(names, durably: true) } catch {
        monitor.tell(
          Message("An unused key slot stays in the store until the next unlock.", because: error))
      }
      throw cause
    }
  }

  // MARK: Local ledgers

  /// Makes this device's local ledger. Its root is durable before the shared one says that it is
  /// there.
  package mutating func addLocalLedger(in local: Storage) throws {
    guard snapshot.ledger(.local) == nil else { return }
    let devices = snapshot.shared.devices
    if devices.contains(local.keyring.mark), let absence = snapshot.absence { throw absence }
    // A crash may have left the root of an earlier try.
    var ledger = (try? Ledger(reading: local)) ?? Ledger(in: local)
    _ = try ledger.commit(access)
    snapshot.ledgers.append((.local, ledger))
    try setDevices(devices + [local.keyring.mark])
    try refresh()
  }

  package mutating func setDevices(_ marks: [Identifier]) throws {
    try change(.shared) { $0.setDevices(marks) }
  }

  /// Gives up the parts of the catalog that have no sound copy, so that the rest counts as whole.
  package mutating func acceptLoss(local: Storage?) throws {
    if snapshot.absence?.kind == .damaged, let local {
      try setDevices(snapshot.shared.devices.filter { $0 != local.keyring.mark })
      let roots = try local.findRoots().map(\.name)
      try change(.shared) { $0.retire(roots) }
      snapshot.absence = nil
    }
    for side in snapshot.ledgers.map(\.side) { try change(side) { try $0.acceptLoss() } }
  }
}
