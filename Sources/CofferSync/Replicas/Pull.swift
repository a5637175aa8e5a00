import CofferBlocks
import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferModel

/// Takes what some roots of a replica know into the vault: first their segments, into memory; then
/// the data blocks; and only then one commit. Its user holds the blocks lock.
package struct Pull {
  /// One for each root, in order. Those that are incomplete are merged as far as they can be read.
  package var ledgers: [Ledger]
  private let catalog: Catalog
  private let keyed: KeyedHeader
  private let replica: Replica
  private let before: Ledger
  /// The store, with the replica's segments laid over it.
  private var heap: Heap
  private var fetchedSegments: Set<BlockName> = []
  private var soundSegments: Set<BlockName> { fetchedSegments.union(before.segmentBlocks) }

  /// - Parameter before: From ``Catalog/wholeLedger(to:)``.
  package init(_ roots: [Root], from replica: Replica, into vault: LocalVault, _ before: Ledger)
    throws
  {
    (catalog, keyed, self.replica, self.before) = (vault.catalog, vault.keyed, replica, before)
    (heap, ledgers) = (catalog.heap, [])
    let named = Set(roots.flatMap(\.segments).flatMap(\.stream.blocks))
    var own = named.intersection(before.segmentBlocks)
    try read(roots, fetching: named.subtracting(own))
    // A commit here may have removed some of the segments that both sides had.
    while !ledgers.allSatisfy(\.isComplete) {
      let gone = try own.filter { try !catalog.heap.contains($0) }
      guard !gone.isEmpty else { break }
      own.subtract(gone)
      try read(roots, fetching: gone)
    }
    guard !replica.isListed else { return }
    for ledger in ledgers { replica.presume(try ledger.dataBlocks(), heap.geometry) }
  }

  private mutating func read(_ roots: [Root], fetching segments: Set<BlockName>) throws {
    let fetched = try replica.download(
      catalog.storage.blocks(segments, as: .segment), to: .memory, catalog.heap)
    heap = heap.overlaid(with: fetched.bytes)
    fetchedSegments.formUnion(fetched.sound)
    let storage = catalog.storage.reading(from: heap)
    ledgers = try roots.map { try Ledger(of: $0, in: storage) }
  }

  /// The vault's ledger as it would be, were every block that the replica lists sound.
  package func preview() throws -> (
    ledger: Ledger, changed: Set<Identifier>, lacking: Set<BlockName>
  ) {
    let present = Set(try heap.names())
    var ledger = before
    let changed = try ledger.merge(ledgers, segments: soundSegments) {
      present.contains($0) || replica.files[$0] != nil
    }
    return (ledger, changed, try ledger.dataBlocks().subtracting(present))
  }

  /// Gets every data block that the vault will refer to and lacks, as far as the replica has it.
  ///
  /// - Returns: Whether all came.
  @discardableResult
  package func fetchData() throws -> Bool {
    let (merged, _, first) = try preview()
    guard !first.isEmpty else { return true }
    try catalog.admit(blocks: first.count { replica.files[$0] != nil })
    let sound = try fetch(first, for: merged)
    guard sound != first else { return true }
    // A stream whose new place has not come keeps its old one too, which may be new here as well.
    let present = Set(try heap.names())
    var ledger = before
    try ledger.merge(ledgers, segments: soundSegments, isAtHand: present.contains)
    try fetch(ledger.dataBlocks().subtracting(present).subtracting(first), for: merged)
    return false
  }

  /// Merges, and commits.
  ///
  /// - Parameter alongside: Makes the changes that take effect with the merge.
  package func commit(alongside: (inout Transaction) throws -> Void) throws -> Transaction.Merged {
    let present = Set(ledgers.isEmpty ? [] : try heap.names())
    return try catalog.write { transaction in
      let had = transaction.snapshot.shared.segmentBlocks
      let merged = try transaction.merge(
        ledgers, segments: fetchedSegments.union(had), isAtHand: present.contains)
      let adopted = catalog.storage.blocks(
        transaction.snapshot.shared.segmentBlocks.subtracting(had), as: .segment)
      try catalog.heap.install { install in
        for block in adopted { try install(block.name, heap.soundBytes(of: block)) }
      }
      try alongside(&transaction)
      try transaction.keepRecoverySlotsCurrent(at: keyed)
      return merged
    }
  }

  /// Removes the blocks that another device's compaction has emptied, once all that was in them has
  /// been read back from its new place. The caller does not hold the blocks lock.
  func dropEmptiedBlocks(of changed: Set<Identifier>) throws {
    let entries = try catalog.read { $0.shared.entries }
    var (emptied, filled) = (Set<BlockName>(), Set<BlockName>())
    for id in changed {
      for old in try before.entries[id]?.record.streams ?? [] {
        for new in try entries[id]?.record.streams ?? [] where new.id == old.id && new != old {
          emptied.formUnion(Set(old.blocks).subtracting(new.blocks))
          filled.formUnion(new.blocks)
        }
      }
    }
    guard !emptied.isEmpty else { return }
    try catalog.holdingBlocks(exclusively: true) {
      let reader = BlockReader(catalog.heap, fromDisk: true)
      do {
        for block in catalog.storage.blocks(filled, as: .data) { try reader.check(block) }
      } catch is BlockDamage { return }
      try catalog.sweep(emptied.sorted(), of: .shared)
    }
  }

  @discardableResult
  private func fetch(_ names: Set<BlockName>, for merged: Ledger) throws -> Set<BlockName> {
    replica.digests = try before.digests(of: names)
    for ledger in [merged] + ledgers { replica.digests.add(try ledger.digests(of: names)) }
    return try replica.download(catalog.storage.blocks(names, as: .data), to: .store, catalog.heap)
      .sound
  }
}
