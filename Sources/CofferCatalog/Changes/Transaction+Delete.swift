import CofferCrypto
import CofferLedger
import CofferModel
import CofferSystem

/// Taking items away. A deletion names the edits that it saw, and has no hold on any other.
///
/// A locked folder goes as one thing, open or not, so that it comes back whole. Its key stays.
extension Transaction {
  /// Trashes entries, with all that they hold. Returns how many items that was.
  @discardableResult
  package mutating func trash(_ entries: [Entry]) throws -> Int {
    guard !entries.isEmpty else { return 0 }
    let (deletion, time) = (Identifier.random(), snapshot.device.graceStart)
    let all = try closingLockedFolders(in: entries).filter(snapshot.tree.isLive)
    let going = keys(goingWith: all)
    for entry in all {
      let keys = entry.locks.filter(going.contains)
      var record = try entry.record
      let contents = keys.isEmpty ? [] : try snapshot.edits(under: keys, orOpenIn: hidden(by: keys))
      record.trash(as: deletion, at: time, with: contents.withoutRepeats)
      try save(record)
      try noteDeletion(deletion, in: snapshot.tree.protection(of: entry.id))
    }
    return all.count { !$0.isFolder }
  }

  /// Erases entries, with all that they hold. Returns how many items that was.
  @discardableResult
  package mutating func purge(_ entries: [Entry]) throws -> Int {
    guard !entries.isEmpty else { return 0 }
    let all = try closingLockedFolders(in: entries)
    let keys = keys(goingWith: all)
    for id in hidden(by: keys) {
      for (side, record) in try snapshot.stored(id) {
        try erase(record.edits(behind: keys), of: record, on: side)
      }
    }
    for entry in all {
      let shown = try entry.record
      let stored = try snapshot.stored(entry.id)
      for (side, var record) in stored {
        record.overrule(shown.overruled)
        let seen = Set(shown.openEdits).intersection(record.allEdits + record.seen(by: \.isErasing))
        try erase(side == stored.last?.side ? Set(shown.openEdits) : seen, of: record, on: side)
      }
      snapshot.tree.remove(entry.id)
      snapshot.indexes.update(entry)
      if !entry.locks.isEmpty || snapshot.tree.protection(of: entry.id).lock != nil {
        isStale = true
      }
    }
    return all.count { !$0.isFolder }
  }

  /// Erases an item's earlier versions but for the last `kept`. Returns how many that was.
  package mutating func forgetHistory(of entry: Entry, keeping kept: Int) throws -> Int {
    try snapshot.requireComplete(to: "forget a history")
    guard !snapshot.visibility.contested.values.contains(where: { $0.contains(entry.id) }) else {
      throw CofferError(
        .locked, "Some of that item's history is under a folder's password.", remedy: .unlockFolder)
    }
    var record = try entry.record
    let before = record.versionCount
    guard record.forget(keeping: kept, at: now) else { return 0 }
    try save(record)
    isFreeing = true
    // Beside a conflict a version can lose values, and stay.
    return max(1, before - record.versionCount)
  }

  mutating func erase(
    _ edits: some Sequence<Identifier>, of stored: Record, on side: Side,
    as kind: Edit.Kind = .purge
  ) throws {
    var record = stored
    record.erase(edits, as: kind, at: now)
    if try change(side, { try $0.save(record) }).presence != .purged { isStale = true }
    isFreeing = true
  }

  /// The trash's 30 days begin when this device first sees a deletion, by this device's clock.
  mutating func noteDeletion(_ id: Identifier, in protection: Protection) throws {
    guard snapshot.ledger(protection.side)?.memos[id] == nil else { return }
    var since = snapshot.device.graceStart
    // It does not tell the hour at which a locked folder was used.
    if protection.lock != nil { since = Instant(seconds: (since.seconds / 86_400 + 1) * 86_400) }
    try change(protection.side) {
      $0.remember(Memo(id, .deletion(since: since, lock: protection.lock)))
    }
    isFreeing = true
  }

  /// Some entries and all that shows in them, once the locked folders among those are closed.
  private mutating func closingLockedFolders(in entries: [Entry]) throws -> [Entry] {
    if isStale && !snapshot.tree.locks.isEmpty && entries.contains(where: \.isFolder) {
      try refresh()
    }
    let locks = snapshot.tree.protectedFolders(among: entries).flatMap(\.locks)
    let keys = snapshot.keysAtHand(kinTo: locks)
    if !keys.isEmpty {
      for key in keys { snapshot.folderKeys[key] = nil }
      try refresh()
    }
    var done: Set<Identifier> = []
    let present = entries.compactMap { snapshot.tree.entries[$0.id] }.filter(\.isPlaced)
    return (present + snapshot.tree.descendants(of: present.filter(\.isFolder).map(\.id))).filter {
      done.insert($0.id).inserted
    }
  }

  /// The keys of the locked folders among `entries`, but for those that another live folder has too.
  private func keys(goingWith entries: [Entry]) -> [Identifier] {
    let keys = entries.flatMap(\.locks)
    guard !keys.isEmpty else { return [] }
    let going = Set(entries.map(\.id))
    let staying = snapshot.tree.locks.keys.compactMap { snapshot.tree.entries[$0] }.filter {
      !going.contains($0.id) && $0.presence == .live
    }
    return keys.filter { key in
      snapshot.visibility.homes[key].map(going.contains) == true
        && !staying.contains { $0.locks.contains(key) }
    }
  }

  private func hidden(by keys: [Identifier]) -> [Identifier] {
    keys.isEmpty
      ? [] : snapshot.visibility.hidden.filter { $0.value.map(keys.contains) == true }.map(\.key)
  }
}
