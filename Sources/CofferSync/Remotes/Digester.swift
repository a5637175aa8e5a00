import CofferBlocks
import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferModel
import CofferSystem

/// Notes the SHA-256 of data blocks before a root names them at a remote, so that a holder of an
/// earlier key cannot put other bytes in their place.
struct Digester {
  let catalog: Catalog

  /// The caller holds the blocks lock.
  ///
  /// - Parameters:
  ///   - backlog: How many of the blocks to take on that have been sent with no digest, as format 1 does.
  ///   - isSent: Whether the remote holds a block already.
  /// - Returns: Whether any was noted, and whether the backlog was more than that.
  func noteDigests(in ledger: Ledger, backlog: Int, isSent: (BlockName) -> Bool) throws -> (
    isNoted: Bool, isBehind: Bool
  ) {
    let owners = try ledger.undigestedBlocks()
    let lacking = try catalog.storage.blocks(Set(owners.keys), as: .data).filter {
      try catalog.heap.contains($0.name)
    }
    let due =
      lacking.filter { !isSent($0.name) }
      + lacking.filter { isSent($0.name) }.shuffled().prefix(backlog)
    let digests = try due.parallelMap { [catalog] block -> BlockDigest? in
      try catalog.monitor.cancellation.check()
      do {
        return BlockDigest(of: block.name, bytes: try catalog.heap.soundBytes(of: block))
      } catch is BlockDamage { return nil }
    }
    var notes: [Identifier: [BlockDigest]] = [:]
    for case (let block, let digest?) in zip(due, digests) {
      if let owner = owners[block.name] { notes[owner, default: []].append(digest) }
    }
    let isBehind = due.count < lacking.count
    guard !notes.isEmpty else { return (false, isBehind) }
    try catalog.write { try $0.note(notes) }
    return (true, isBehind)
  }
}
