import CofferBlocks
import CofferCrypto
import CofferSystem

/// Taking in a ledger from another store.
extension Ledger {
  /// Takes in all that some ledgers know. Returns the records that changed.
  ///
  /// - Parameters:
  ///   - segments: The blocks of theirs that are at hand, and so may take the place of its own.
  ///   - isAtHand: Whether a data block is in this store.
  @discardableResult
  package mutating func merge(
    _ others: [Ledger], segments: Set<BlockName>, isAtHand: (BlockName) -> Bool
  ) throws -> Set<Identifier> {
    var changed: Set<Identifier> = []
    for other in others {
      for (id, theirs) in other.entries where !theirs.isSame(as: entries[id]) {
        if try merge(theirs, isAtHand: isAtHand) { changed.insert(id) }
      }
    }
    hear(of: others.flatMap(\.peers))
    for other in others where other.segmentBlocks.isSubset(of: segments) { try rebase(on: other) }
    return changed
  }

  /// The same ledger without its settings and its list of devices, so that a merge leaves those of the store as they are.
  package var withoutSettings: Ledger {
    var ledger = self
    (ledger.records.rows[storage.keyring.vault], ledger.peers) = (nil, [])
    ledger.blockIndex = BlockIndex()
    return ledger
  }

  /// Returns whether the record changed in more than its digests.
  private mutating func merge(_ theirs: Entry, isAtHand: (BlockName) -> Bool) throws -> Bool {
    guard let mine = entries[theirs.id] else {
      try put(theirs, erasing: false)
      return true
    }
    let before = try mine.record
    var merged = before.merging(try theirs.record, isAtHand: isAtHand)
    noteBlocks(leaving: before, for: merged, as: .leftElsewhere)
    try put(Entry(merged), erasing: merged.hasErased(from: before))
    merged.digests = before.digests
    return merged != before
  }

  /// Takes the segments of `other`, which has been merged, in place of its own, if that leaves less
  /// for the root to carry. Both sides come to the same choice, so devices end up sharing one set of
  /// segments, and an edit travels as a root alone.
  private mutating func rebase(on other: Ledger) throws {
    func ids(_ ledger: Ledger) -> [Identifier] { ledger.segments.map(\.stream.id).sorted() }
    guard other.isComplete, !other.records.needsRewrite, !records.needsRewrite,
      other.records.erased.isEmpty, !other.hasSegmentsOfEarlierKey, ids(self) != ids(other)
    else { return }
    let differing = entries.values.filter { !$0.isSame(as: other.entries[$0.id]) }
    var rebased = records
    rebased.segments = other.records.segments
    rebased.recent = other.records.recent.union(differing.map(\.id))
    let (mine, theirs) = (records.recentSize, rebased.recentSize)
    guard theirs < mine || theirs == mine && ids(other).lexicographicallyPrecedes(ids(self)) else {
      return
    }
    let before = segmentBlocks
    let erased = try differing.filter { entry in
      try other.entries[entry.id].map { try entry.record.hasErased(from: $0.record) } ?? false
    }
    records = rebased
    records.erased = Set(erased.map(\.id))
    retired = Set(retired).union(before).subtracting(segmentBlocks).sorted()
    isChanged = true
  }
}

extension Record {
  /// The merge of two copies. Where one has moved a stream and the new place is at hand, the old
  /// place is given up; otherwise both are kept.
  fileprivate func merging(_ other: Record, isAtHand: (BlockName) -> Bool) -> Record {
    var merged = self
    merged.merge(other)
    for (index, stream) in merged.streams.enumerated() {
      let latest = (streams + other.streams).filter {
        $0.id == stream.id && $0.moves == stream.moves
      }
      if latest.count == 1, latest[0].isCovered(by: { isAtHand($0.block) }) {
        merged.streams[index] = latest[0]
      }
    }
    merged.dropUnusedDigests()
    return merged
  }
}
