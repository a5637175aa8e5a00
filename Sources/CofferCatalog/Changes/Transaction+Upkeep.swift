import CofferCrypto
import CofferLedger
import CofferModel
import CofferSystem

/// What follows every commit, in a commit of its own. It takes no folder's key, and whatever it
/// leaves undone is found again the next time.
extension Transaction {
  mutating func keepUp() throws {
    if isStale { try refresh() }
    isFreeing = true
    try doChores()
    if isStale { try refresh() }
    try noteTrash()
    guard snapshot.isComplete else { return }
    if case let due = snapshot.dueTrash, !due.isEmpty, snapshot.device.isClockBelieved {
      try purge(due)
    }
    try expireOwnTrash()
  }

  private mutating func doChores() throws {
    let visibility = snapshot.visibility
    guard visibility.hasChores else { return }
    // The shared copy goes only now, when the local one is durable.
    for id in visibility.withdrawn {
      guard let own = try snapshot.ledger(.local)?.entries[id]?.record,
        let copy = try snapshot.shared.entries[id]?.record,
        let (kind, edits) = own.withdrawal(from: copy)
      else { continue }
      try erase(edits, of: copy, on: .shared, as: kind)
    }
    for id in visibility.faded {
      guard let (side, record) = try snapshot.stored(id).last else { continue }
      let fading = record.envelopes.filter { $0.seal.fade != nil }
      try erase(fading.flatMap(record.unsettled), of: record, on: side, as: .fading)
    }
    for (side, id, copy) in snapshot.keptCopies
    where side == .local && visibility.faded.contains(copy.entry.id) {
      try forget(copy: id)
    }
    for (side, record) in visibility.spent {
      guard let stored = try snapshot.ledger(side)?.entries[record.id]?.record else { continue }
      // The merge that brought the purge could not tell that it would take the item.
      let copy = KeptCopy(
        Entry(stored), since: snapshot.device.graceStart, cause: .purged, lock: nil,
        wasProtected: true)
      try change(side) { $0.remember(Memo(.random(), .copy(copy))) }
      try erase(stored.allEdits, of: stored, on: side)
    }
    if !visibility.spent.isEmpty {
      monitor.tell(
        Message(
          "Another device has purged something in a locked folder. This device keeps it in its own trash for 30 days.",
          remedy: .seeOwnTrash))
    }
    try reviveLockedFolders()
    isStale = true
  }

  /// One that holds something new would else fall back into the trash, with all that it holds, once
  /// that had gone.
  mutating func reviveLockedFolders() throws {
    for entry in snapshot.visibility.revived.compactMap({ snapshot.tree.entries[$0] }) {
      try save(snapshot.open(entry).finish(at: now))
    }
  }

  /// Notes the deletions that are new here, and forgets those that no longer hold.
  private mutating func noteTrash() throws {
    var holding: Set<Identifier> = []
    for entry in snapshot.tree.trashed.compactMap({ snapshot.tree.entries[$0] }) {
      holding.formUnion(entry.deletions)
      for deletion in entry.deletions {
        try noteDeletion(deletion, in: snapshot.tree.protection(of: entry.id))
      }
    }
    guard snapshot.isComplete, snapshot.visibility.fadeProblem == nil else { return }
    for side in snapshot.ledgers.map(\.side) {
      let over = snapshot.ledger(side)?.memos.values.filter { memo in
        guard case .deletion(_, let lock) = memo.content, !holding.contains(memo.id) else {
          return false
        }
        return lock.map {
          snapshot.folderKeys[$0] != nil || !snapshot.visibility.keysInUse.contains($0)
        }
          ?? true
      }
      for memo in over ?? [] { try change(side) { $0.forget(memo: memo.id) } }
    }
  }
}
