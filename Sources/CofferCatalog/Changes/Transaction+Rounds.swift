import CofferBlocks
import CofferCrypto
import CofferLedger
import CofferModel
import CofferSystem

/// Sealing and unsealing what folders hold, in rounds of whole items that are each a commit of its own.
/// At every point between, each item shows to whoever has the password.
///
/// A round goes segment by segment, so that each is written about once, and is short, since readers wait for it.
extension Transaction {
  /// Seals what lies unsealed in the open folders, and joins the parts of records that were changed
  /// in two places.
  ///
  /// - Parameter budget: About how many bytes of files to take on.
  /// - Returns: Whether all that can be done is done.
  package mutating func tidy(budget: Int) throws -> Bool {
    if isStale { try refresh() }
    let (entries, isLast) = try round(of: snapshot.visibility.untidy, budget: budget) {
      try orderFiles(of: $0)
    }
    // Nothing has changed yet, so the snapshot stands while the files are copied.
    guard copies.wanted.isEmpty else { throw CofferError.changedMeanwhile }
    try resealing(entries) { try $0.save($1.record) }
    return isLast
  }

  /// Takes what shows under some keys out of their envelopes, each folder before what it holds.
  ///
  /// - Returns: Whether all that can be done is done.
  package mutating func unseal(_ keys: [Identifier], budget: Int) throws -> Bool {
    if isStale { try refresh() }
    let homes = keys.compactMap { snapshot.visibility.homes[$0] }.withoutRepeats
    guard homes.allSatisfy({ snapshot.tree.locks[$0] == nil }) else {
      throw CofferError.changedMeanwhile
    }
    let due = snapshot.tree.descendants(of: homes).filter {
      snapshot.tree.protection(of: $0.id).lock.map(keys.contains) == true
    }
    let folders = Array(due.lazy.filter(\.isFolder).prefix(budget / Self.itemCost(in: budget)))
    let left = budget - folders.count * Self.itemCost(in: budget)
    let items = try round(
      of: Set(due.filter { !$0.isFolder }.map(\.id)), budget: budget, left: left)
    try resealing(folders + items.entries) { try $0.reseal($1, under: nil) }
    let isDone = folders.count + items.entries.count == due.count
    if isDone { isStale = true }
    return isDone
  }

  /// Returns false if one has yet to arrive, and so cannot be taken into another ledger. Its item waits.
  private func orderFiles(of entry: Entry) throws -> Bool {
    guard entry.hasStreams else { return true }
    do { try orderFiles(of: entry.record, in: snapshot.protection(of: entry)) } catch let error
      as CofferError
      where error.kind == .damaged
    {
      return false
    }
    return true
  }

  /// Stores entries anew. The tree is not drawn again for one that only changes its key.
  private mutating func resealing(
    _ entries: [Entry], by store: (inout Transaction, Entry) throws -> Void
  ) throws {
    for entry in entries {
      let stored = try snapshot.stored(entry.id).map(\.record)
      let isPlain =
        !isStale && entry.locks.isEmpty && stored.count == 1
        && (stored[0].envelopes.isEmpty
          || stored[0].envelopes.count == 1 && stored[0].openEdits.isEmpty)
      try store(&self, entry)
      if isPlain { isStale = false }
    }
  }

  /// As many of some records as one round takes, and whether that is all.
  private func round(
    of ids: Set<Identifier>, budget: Int, left: Int? = nil,
    where isReady: (Entry) throws -> Bool = { _ in true }
  ) throws -> (
    entries: [Entry], isLast: Bool
  ) {
    var (entries, taken, left) = ([Entry](), Set<Identifier>(), left ?? budget)
    func take(_ group: some Sequence<Identifier>, untilLeft floor: Int) throws {
      for id in group where ids.contains(id) && !taken.contains(id) {
        guard left > floor else { return }
        taken.insert(id)
        guard let entry = snapshot.tree.entries[id], try isReady(entry) else { continue }
        entries.append(entry)
        let streams = entry.hasStreams ? try entry.record.streams : []
        // Wrapping a stream's key, and noting its blocks, is the work of two more items.
        let cost = Self.itemCost(in: budget)
        left -= streams.reduce(cost) { $0 + 2 * cost + $1.size }
      }
    }
    for members in snapshot.ledgers.flatMap(\.ledger.recordsBySegment)
    where left > 0 && taken.count < ids.count {
      let count = entries.count
      // It may take as much again to finish a segment.
      try take(members, untilLeft: -budget)
      if entries.count > count { left -= budget / 32 }
    }
    if left > 0 { try take(ids.sorted(), untilLeft: 0) }
    return (entries, taken.count == ids.count)
  }

  private static func itemCost(in budget: Int) -> Int { max(StoredStream.chunkSize, budget / 1536) }
}
