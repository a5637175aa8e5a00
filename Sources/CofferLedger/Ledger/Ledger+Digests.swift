import CofferBlocks
import CofferCrypto
import CofferModel
import CofferSystem

extension Ledger {
  package func digests() throws -> BlockDigests {
    BlockDigests(try entries.values.filter(\.hasStreams).flatMap { try $0.record.digests })
  }

  /// Those of some blocks, and perhaps of others.
  package func digests(of names: Set<BlockName>) throws -> BlockDigests {
    BlockDigests(try tenants(of: names).flatMap { try $0.record.digests })
  }

  /// The data blocks that have no digest, each with the record that is to keep it.
  package func undigestedBlocks() throws -> [BlockName: Identifier] {
    try tenancies.compactMapValues { $0.digests == 0 ? $0.owners.min() : nil }
  }

  /// Those of some data blocks in this store that open under an earlier key, and are not what was sent.
  package func forgedBlocks(among names: Set<BlockName>, _ monitor: Monitor) throws -> Set<
    BlockName
  > {
    guard storage.keyring.epochCount > 1 else { return [] }
    let earlier = storage.blocks(names, as: .data).filter { $0.epoch != storage.keyring.epoch }
    guard !earlier.isEmpty else { return [] }
    let digests = try digests()
    let due = earlier.filter { digests.covers($0.name) }
    let found = try due.parallelMap { [heap = storage.heap] block -> BlockName? in
      try monitor.cancellation.check()
      do {
        let bytes = try heap.bytes(of: block.name)
        return !digests.admits(bytes, as: block.name) && heap.geometry.isSound(bytes, as: block)
          ? block.name : nil
      } catch is BlockDamage { return nil }
    }
    return Set(found.compactMap(\.self))
  }
}
