import CofferBlocks
import CofferCrypto
import CofferSystem

/// Taking in a ledger from another store.
extension Ledger {
  /// Takes in all that `other` knows. Returns the records that changed.
  ///
  /// - Parameter isAtHand: Whether a data block is in this store.
  @discardableResult
  mutating func merge(_ other: Ledger, isAtHand: (BlockName) -> Bool) throws -> [Identifier] {
    var changed: [Identifier] = []
    var lostLocks: [Entry] = []
    for (id, theirs) in other.entries where !theirs.isSame(as: entries[id]) {
      guard let mine = entries[id] else {
        save(theirs)
        changed.append(id)
        continue
      }
      let merged = Entry(try mine.record.merging(theirs.record, isAtHand: isAtHand))
      if merged.isFolder && merged.presence == .purged {
        lostLocks += [mine, theirs].filter(\.isSheltering)
      }
      guard !merged.isSame(as: mine) else { continue }
      save(merged)
      if merged.hasErased { purged.insert(id) }
      changed.append(id)
    }
    return try changed + revive(lostLocks)
  }

  /// Takes the segments of `other`, which has been merged, in place of its own, if that leaves less
  /// for the root to carry. Both sides come to the same choice, so devices end up sharing one set of
  /// segments, and an edit travels as a root alone.
  mutating func rebase(on other: Ledger) {
    func ids(_ ledger: Ledger) -> [Identifier] { ledger.segments.map(\.segment.stream.id).sorted() }
    func weight(_ records: Set<Identifier>) -> Int {
      records.reduce(0) { $0 + (entries[$1]?.bytes.count ?? 0) }
    }
    guard other.isComplete, !other.needsRewrite, !needsRewrite, ids(self) != ids(other) else {
      return
    }
    let carried = other.recent.union(
      entries.lazy.filter { !$0.value.isSame(as: other.entries[$0.key]) }.map(\.key))
    let (mine, theirs) = (weight(recent), weight(carried))
    guard theirs < mine || theirs == mine && ids(other).lexicographicallyPrecedes(ids(self)) else {
      return
    }
    let before = segmentBlocks
    (segments, recent, isChanged) = (other.segments, carried, true)
    retired = Set(retired).union(before).subtracting(segmentBlocks).sorted()
    purged.formUnion(
      carried.filter {
        entries[$0].map { $0.hasErased && !$0.isSame(as: other.entries[$0.id]) } == true
      })
  }

  /// A locked folder that was purged in one place comes back if it holds the only key to an item
  /// that was added or changed in another.
  private mutating func revive(_ folders: [Entry]) throws -> [Identifier] {
    guard !folders.isEmpty else { return [] }
    let needed = Set(
      try entries.values.filter { $0.type == .envelope && $0.presence != .purged }
        .compactMap { try $0.record.identifier(Field.folderKey) })
    return try folders.compactMap { folder in
      var record = try folder.record
      guard try record.folderLocks.contains(where: { needed.contains($0.id) }),
        let erased = try entries[folder.id]?.record
      else { return nil }
      record.change([], at: record.edits.last?.time ?? Instant(seconds: 0))
      record.merge(erased)
      return save(record).id
    }
  }
}

extension Entry {
  func isSame(as other: Entry?) -> Bool { other.map { Name($0.bytes) == Name(bytes) } ?? false }

  /// Whether an earlier state of it may hold what must not remain: values, or a folder key's wrap.
  fileprivate var hasErased: Bool { presence == .purged || isFolder && isSheltering }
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
    return merged
  }
}
