import CofferBlocks
import CofferCrypto
import CofferLedger
import CofferModel
import CofferSystem

/// Where files lie, and the blocks in which none does. None of it needs a folder's key.
extension Transaction {
  /// Notes the digests of blocks, each in a record that has a stream there.
  package mutating func note(_ digests: [Identifier: [BlockDigest]]) throws {
    for (owner, own) in digests { try change(.shared) { try $0.note(own, in: owner) } }
  }

  /// Notes how much some blocks hold, or with nil that they have no room to give back.
  package mutating func note(_ uses: [BlockName: LooseBlocks.Use?], on side: Side) throws {
    try change(side) { ledger in for (name, use) in uses { ledger.note(use, of: name) } }
  }

  /// Notes the blocks that some new extents leave part-filled.
  package mutating func note(written extents: [Extent], on side: Side) throws {
    let geometry = snapshot.shared.storage.heap.geometry
    let sizes = Dictionary(extents.map { ($0.block, $0.length) }, uniquingKeysWith: +)
    try note(sizes.filter { LooseBlocks.isSparse($1, geometry) }.mapValues { .whole($0) }, on: side)
  }

  package mutating func noteVacated(_ names: [BlockName], on side: Side) throws {
    try change(side) { try $0.noteVacated(names) }
  }

  /// Gives each stream of some records the extents that `place` returns.
  package mutating func relocate(
    _ owners: Set<Identifier>, on side: Side,
    _ place: (_ owner: Identifier, StoredStream) throws -> [Extent]
  ) throws {
    isFreeing = true
    for owner in owners {
      try change(side) { try $0.relocate(owner) { try place(owner, $0) } }
      guard var shown = try snapshot.tree.entries[owner]?.record else { continue }
      let stored = try snapshot.stored(owner).flatMap(\.record.streams)
      let places = Dictionary(stored.map { ($0.id, $0) }) { $1 }
      shown.replaceStreams { places[$0.id] ?? $0 }
      show(Entry(shown), in: snapshot.tree.protection(of: owner), isMoved: false)
    }
  }

  /// Those of `names` that are a ledger's and that nothing in it refers to, for good.
  mutating func unusedBlocks(among names: [BlockName], of side: Side) throws -> [BlockName] {
    try snapshot.requireComplete(to: "remove any block")
    // Until a commit is known to be durable, the state before it must stay whole.
    isFreeing = true
    try commit()
    guard !snapshot.isUnsettled else {
      throw CofferError(
        .failed, "Old blocks cannot be removed from the store. Check its disk and permissions.")
    }
    guard let ledger = snapshot.ledger(side) else { return [] }
    let used = try ledger.streams(in: Set(names)).flatMap(\.stream.blocks)
    let inUse = try ledger.catalogBlocks.union(ledger.keptBlocks()).union(used)
    return names.filter {
      !inUse.contains($0) && ledger.storage.keys.recognize($0, as: [.data, .segment]) != nil
    }
  }
}
