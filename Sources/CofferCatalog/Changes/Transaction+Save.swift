import CofferBlocks
import CofferCrypto
import CofferLedger
import CofferModel
import CofferSystem

/// Storing records under the keys that their place asks for.
extension Transaction {
  /// Stores a record where it is, or if it is new, as its folder and `keeping` ask.
  /// ``move(_:to:title:)`` changes the folder of one that is there.
  @discardableResult
  package mutating func save(_ record: Record, keeping: Protection = Protection()) throws -> Entry {
    if let old = snapshot.tree.entries[record.id], old.isPlaced {
      return try store(record, in: snapshot.protection(of: old), isMoved: false)
    }
    var protection = keeping
    protection.lock = keeping.lock ?? snapshot.tree.keys(inside: record.parent).first
    return try store(record, in: protection, isMoved: true)
  }

  /// Stores an item as device-only or fading, or as neither, with all its history.
  @discardableResult
  package mutating func keep(_ record: Record, as keeping: Protection) throws -> Entry {
    var protection = keeping
    protection.lock =
      snapshot.tree.protection(of: record.id).lock ?? snapshot.gates(of: record.id).first
    return try store(record, in: protection, isMoved: false)
  }

  /// Every record that is shown reaches its ledger through here. It is merged there, never put in
  /// place of what is stored, so an envelope that cannot be opened now loses nothing.
  @discardableResult
  mutating func store(_ shown: Record, in wanted: Protection, isMoved: Bool) throws -> Entry {
    var protection = wanted
    protection.lock = wanted.lock.map { snapshot.newestKeys[$0] ?? $0 }
    let (id, before) = (shown.id, snapshot.tree.protection(of: shown.id))
    let old = try snapshot.entry(id, on: protection.side)?.record
    let isCrossing = snapshot.tree.entries[id]?.isPlaced == true && before.side != protection.side
    var record = try withFiles(of: shown, fitFor: protection, over: old)
    if isCrossing {
      record = record.withoutErasures
      record.overrule(old?.edits.filter(\.isErasing).map(\.id) ?? [])
    }
    // A folder that was locked on one device and sealed on another has no lock of its own.
    if before.lock != nil, !record.locks.isEmpty {
      let wasTrashed = record.presence
      record.change([Value(field: Field.lock, form: .cleared, data: [])], at: now)
      if case .trashed(_, let time) = wasTrashed { record.trash(as: .random(), at: time) }
    }

    let stored = try placed(record, in: protection, over: old)
    let saved = try change(protection.side) { try $0.save(stored) }
    // The shared ledger commits first. The other way, it is upkeep that erases the copy there.
    if isCrossing && before.side == .local { try leaveLocalLedger(shown) }

    let entry = saved.hasEnvelopes ? Entry(record) : saved
    let hadParts = old.map { $0.envelopes.count > (before.seal == nil ? 0 : 1) } ?? false
    if hadParts, let old { try keepContent(of: old, on: protection.side, joinedAs: saved) }
    let wasUntidy = snapshot.visibility.untidy.remove(id) != nil
    if isCrossing || hadParts || wasUntidy || !entry.locks.isEmpty
      || old != nil && before != protection
    {
      isStale = true
    }
    show(entry, in: protection, isMoved: isMoved)
    if let lock = protection.lock { snapshot.visibility.keysInUse.insert(lock) }
    if let deadline = protection.fade?.deadline {
      snapshot.visibility.nextFade = min(snapshot.visibility.nextFade ?? deadline, deadline)
    }
    return entry
  }

  mutating func show(_ entry: Entry, in protection: Protection, isMoved: Bool) {
    snapshot.tree.update(entry, in: protection, isMoved: isMoved)
    snapshot.indexes.update(entry)
  }

  /// Orders the copies of files that storing a record would take, and changes nothing.
  func orderFiles(of record: Record, in wanted: Protection) throws {
    var protection = wanted
    protection.lock = wanted.lock.map { snapshot.newestKeys[$0] ?? $0 }
    let old = try snapshot.entry(record.id, on: protection.side)?.record
    let used = copies.used.count
    defer { copies.used.removeLast(copies.used.count - used) }
    _ = try withFiles(of: record, fitFor: protection, over: old)
  }

  private func placed(_ record: Record, in protection: Protection, over old: Record?) throws
    -> Record
  {
    guard let seal = protection.seal else { return record.placedInTheOpen(over: old) }
    var keys: [Key<Role.Sealing>] = []
    if let fade = seal.fade {
      guard case .there(let key) = snapshot.device.dayKey(for: fade) else {
        throw CofferError(.notFound, "The item has faded meanwhile.")
      }
      keys.append(key)
    }
    if let lock = seal.lock {
      guard let key = snapshot.folderKeys[lock], snapshot.shared.entries[lock] != nil else {
        throw CofferError(
          .locked, "The folder has been locked meanwhile.", remedy: .unlockFolderAgain)
      }
      keys.append(key)
    }
    let hasConflict =
      record.presence == .live && !OpenRecord(record, keyring: snapshot.keyring).conflicts.isEmpty
    return record.placed(
      under: seal, keys: keys, over: old, hasConflict: hasConflict, vault: snapshot.keyring.vault)
  }

  /// A part that could not be opened goes when the others hold its edits, and may have had the only
  /// form of a file that has arrived here.
  private mutating func keepContent(of old: Record, on side: Side, joinedAs new: Entry) throws {
    guard try snapshot.lacksContent(of: old, in: [new.record]) else { return }
    let copy = KeptCopy(
      Entry(old), since: snapshot.device.graceStart, cause: .contentPending, lock: nil,
      wasProtected: true)
    try change(side) { $0.remember(Memo(.random(), .copy(copy))) }
  }

  private mutating func leaveLocalLedger(_ shown: Record) throws {
    guard var own = try snapshot.ledger(.local)?.entries[shown.id]?.record else { return }
    own.overrule(shown.overruled)
    own.erase(shown.openEdits, as: .withdrawal, at: now)
    guard try change(.local, { try $0.save(own) }).presence == .purged else {
      throw CofferError(
        .locked,
        "Some of that item is under a folder's password. Unlock the folder, then try again.")
    }
  }

  /// A file is encrypted anew when it goes to another ledger, whose blocks are its own, and when it
  /// goes into an envelope, so that the key that lay in the open is worth nothing.
  private func withFiles(of record: Record, fitFor protection: Protection, over old: Record?) throws
    -> Record
  {
    // What has just been written for this ledger fits anywhere in it.
    let new = copies.written[protection.side] ?? []
    guard !record.streams.allSatisfy({ new.contains($0.id) }),
      let keys = snapshot.ledger(protection.side)?.storage.keys
    else {
      return record
    }
    let known = Set(try snapshot.stored(record.id).flatMap(\.record.streams).map(\.id))
    // A folder's new password seals its items again, and leaves their files as they are.
    func isAlike(_ seal: Seal) -> Bool {
      seal.fade == protection.fade
        && seal.lock.map(snapshot.firstKey) == protection.lock.map(snapshot.firstKey)
    }
    let sealed = Set((old?.envelopes ?? []).filter { isAlike($0.seal) }.flatMap(\.streams))
    func isOnSide(_ stream: StoredStream) -> Bool {
      stream.blocks.prefix(1).allSatisfy { keys.recognize($0, as: [.data]) != nil }
    }
    func fits(_ stream: StoredStream) -> Bool {
      isOnSide(stream)
        && (protection.seal == nil || sealed.contains(stream.id) || !known.contains(stream.id))
    }
    guard !record.streams.allSatisfy(fits) else { return record }
    return try OpenRecord(record, keyring: snapshot.keyring).replacingFiles { file in
      guard !fits(file.stream) else { return nil }
      let order = FileCopies.Order(stream: file.stream.id, side: protection.side)
      switch copies.made[order] {
      case .success(let copy):
        copies.used.append(copy)
        return copy
      // A file that is damaged, or has not arrived, must not keep the rest of its item unsealed.
      case .failure(let error): if !isOnSide(file.stream) { throw error }
      case nil:
        copies.wanted[order] = (
          file, snapshot.tree.entries[record.id].map(snapshot.tree.path) ?? .top
        )
      }
      return nil
    }
  }
}
