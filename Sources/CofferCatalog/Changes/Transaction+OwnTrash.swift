import CofferCrypto
import CofferLedger
import CofferModel
import CofferSystem

/// Taking things out of this device's own trash, back into the vault or for good.
extension Transaction {
  /// Where things come back whose own folder is locked.
  package static let restoredFolder: Name = "Restored"

  package mutating func purge(kept rows: [OwnTrash.Row]) throws {
    for id in rows.flatMap(\.copies.keys) { try forget(copy: id) }
    isFreeing = true
  }

  /// The same, but for the only whole form of a file that the vault still has.
  ///
  /// - Returns: The ids of the rows that stay for that.
  package mutating func purge(spare rows: [OwnTrash.Row]) throws -> Set<Identifier> {
    var staying: Set<Identifier> = []
    for row in rows {
      for (id, copy) in row.copies {
        if try snapshot.isOnlyWholeForm(copy) {
          staying.insert(row.entry.id)
        } else {
          try forget(copy: id)
        }
      }
    }
    isFreeing = true
    return staying
  }

  /// Lets go of the copies of which the vault has everything again, within this device's reach.
  package mutating func releaseOwnTrash() throws {
    if isStale { try refresh() }
    for id in try snapshot.needlessCopies() { try forget(copy: id) }
  }

  /// The only copy of a file stays until the one that replaces it has arrived.
  mutating func expireOwnTrash() throws {
    for (_, id, copy) in snapshot.keptCopies {
      guard snapshot.device.isGraceOver(since: copy.since), try !snapshot.isOnlyWholeForm(copy)
      else { continue }
      try forget(copy: id)
    }
  }

  mutating func forget(copy id: Identifier) throws {
    for side in snapshot.ledgers.map(\.side) { try change(side) { $0.forget(memo: id) } }
  }

  /// Puts rows back in the vault, for every device. What was only purged returns as it was, sealed
  /// or not. What lives on elsewhere, or under another password, returns as a copy of its own.
  ///
  /// - Parameter rows: Each folder before what it holds.
  /// - Returns: The id that each row has in the vault. One that needs a folder's key has none.
  package mutating func restore(kept rows: [OwnTrash.Row]) throws -> [Identifier: Identifier] {
    let before = snapshot
    let wanted = Set(rows.filter { !$0.isApart }.flatMap(\.copies.keys))
    let returning = snapshot.keptCopies.filter { $0.side == .shared && wanted.contains($0.id) }
    // Of several copies of a record only the first returns: one whose files are here, and the fullest.
    let ranked = try returning.map { try $0.copy.entry.record }.map { record in
      (record, rank: (record.streams.allSatisfy(snapshot.isAtHand) ? 1 : 0, record.allEdits.count))
    }
    for (record, _) in ranked.sorted(by: { $0.rank > $1.rank }) { try undoPurge(of: record) }
    try refresh()
    var ids: [Identifier: Identifier] = [:]
    for row in rows {
      let own = row.copies.filter { row.isApart || $0.value.entry.id == row.entry.id && row.isCopy }
      let isBack =
        try !row.isApart
        && own.values.allSatisfy {
          try snapshot.removal(of: $0.entry.record, behind: $0.lock) == nil
        }
      if isBack {
        ids[row.entry.id] = row.isCopy ? row.entry.id : snapshot.visibility.homes[row.entry.id]
      } else if row.entry.isFolder, snapshot.tree.entries[row.entry.id]?.isPlaced == true {
        // Another device has brought it back under an earlier name, and a copy would be empty.
        ids[row.entry.id] = row.entry.id
        for id in own.keys { try forget(copy: id) }
      } else {
        var protection = row.protection
        let place =
          try protection.lock.map { try lockedPlace(for: row.path, under: $0) } ?? row.path
        protection.lock = nil
        ids[row.entry.id] = try addCopy(of: row.entry.record, at: place, keeping: protection)
        // What is under a key that is not at hand was no part of that copy.
        for id in own.keys where !row.isLocked { try forget(copy: id) }
      }
    }
    try releaseOwnTrash()
    // What returns is merged, and a locked folder that does takes in a plain one of its name.
    try keepWhatIsLost(of: Set(returning.map(\.copy.entry.id)), from: before)
    return ids
  }

  /// Brings back a record as another store or an earlier day had it, if only purges stand against
  /// it. It takes no folder's key.
  ///
  /// - Parameter withdrawals: Whether to set those aside too.
  package mutating func undoPurge(of record: Record, withdrawals: Bool = false) throws {
    guard record.type != .folderKey else { return try addWraps(of: record) }
    guard let stored = try snapshot.shared.entries[record.id]?.record else { return }
    let kinds = stored.edits.filter(\.isErasing).map(\.kind)
    guard !kinds.isEmpty, !kinds.contains(.fading), withdrawals || !kinds.contains(.withdrawal)
    else { return }
    try change(.shared) { try $0.save(record.returning(over: stored)) }
    isStale = true
  }

  /// Adds an opened record under a new id, with all its history. Returns that id.
  package mutating func addCopy(
    of record: Record, at path: ItemPath, keeping: Protection = Protection()
  )
    throws
    -> Identifier
  {
    let place = snapshot.reachable(path)
    if record.type == .folder { return try makeFolders(place, .exact) }
    let parent = try makeFolders(place.parent, .exact)
    let isTaken = snapshot.ledgers.contains { $0.ledger.entries[record.idOfCopy] != nil }
    let id = isTaken ? .random() : record.idOfCopy
    var open = OpenRecord(
      try OpenRecord(record, keyring: snapshot.keyring).copy(as: id), keyring: snapshot.keyring)
    open.set(Field.title, open: place.names.last?.bytes ?? [])
    open.set(Field.parent, open: parent.encoded)
    return try save(open.isChanged ? open.finish(at: now) : open.record, keeping: keeping).id
  }

  /// Where something returns that this device only ever had under `key`: its own path if that is in
  /// an open locked folder, or else a folder that is locked with that key.
  private mutating func lockedPlace(for path: ItemPath, under key: Identifier) throws -> ItemPath {
    func isOpenLock(_ folder: ItemPath) -> Bool {
      snapshot.folders(at: folder).contains { snapshot.tree.locks[$0]?.isOpen == true }
    }
    guard
      !path.names.indices.contains(where: { isOpenLock(ItemPath(names: Array(path.names[..<$0]))) })
    else { return path }
    let home = snapshot.tree.locks.filter { $0.value.openKey == key }.keys.min().flatMap {
      snapshot.tree.entries[$0]
    }
    if let home { return ItemPath(names: snapshot.tree.path(of: home).names + path.names) }
    let place = snapshot.freePath(
      like: ItemPath(names: [Name(Self.restoredFolder.bytes + " (locked)".utf8)]))
    var open = try startRecord(.folder, at: place)
    open.set(Field.lock, open: key.encoded)
    try save(open.finish(at: now))
    try refresh()
    return ItemPath(names: place.names + path.names)
  }

  /// Has a key's earlier passwords open it again, beside the present ones.
  private mutating func addWraps(of old: Record) throws {
    guard var record = try snapshot.shared.entries[old.id]?.record else { return }
    for wrap in old.wraps where !record.wraps.map(\.id).contains(wrap.id) {
      record.change([wrap.value], at: now, replacing: false)
    }
    try change(.shared) { try $0.save(record) }
  }
}

extension Snapshot {
  /// How many items are whole only in this device's own trash.
  package func countWholeOnlyAsKept() throws -> Int {
    try Set(keptCopies.map(\.copy).filter(isOnlyWholeForm).map(\.entry.id)).count
  }

  /// The memos of the copies that hold nothing which this device lacks.
  package func needlessCopies() throws -> [Identifier] {
    try keptCopies.filter { try removal(of: $0.copy.entry.record, behind: $0.copy.lock) == nil }
      .map(\.id)
  }

  /// `path`, or if that is in a locked folder, the same path in a folder for restored things.
  package func reachable(_ path: ItemPath) -> ItemPath {
    let folders = (1...).lazy.map {
      ItemPath(
        names: [Name(Transaction.restoredFolder.bytes + ($0 == 1 ? "" : " (\($0))").utf8)]
          + path.names)
    }
    func isOpen(_ place: ItemPath) -> Bool { (try? requireOpen(place)) != nil }
    return isOpen(path) ? path : folders.first(where: isOpen) ?? path
  }
}

extension Record {
  /// Two devices that bring back one item make one copy.
  package var idOfCopy: Identifier {
    let changes = edits.filter { $0.kind == .change }.map(\.id).sorted()
    return Identifier(derivedAs: "copy-v1", from: ByteWriter.encode { $0.values(id, changes) })
  }
}
