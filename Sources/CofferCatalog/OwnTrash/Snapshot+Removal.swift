import CofferCrypto
import CofferLedger
import CofferModel

/// Whether a person at this device can still get at all that a record once gave them.
extension Snapshot {
  /// One part of a record, and the keys that it takes.
  private struct Route {
    let edits: Set<Identifier>
    /// One key out of each group.
    let needs: [[Identifier]]
  }

  /// Why some of `old` is out of their reach, or nil if none is. What is under a folder's password
  /// is within reach if it was under that before, or if the password has been given here.
  ///
  /// - Parameter lock: The key of the locked folder that hid `old`.
  func removal(of old: Record, behind lock: Identifier?) throws -> Removal? {
    if old.type == .folderKey {
      let wraps = try wraps(of: old.id).map(\.id)
      return try old.wraps.map(\.id).allSatisfy(wraps.contains) || isKnown(old.id) ? nil : .locked
    }
    let stored = try stored(old.id).map(\.record)
    let present = stored.flatMap {
      routes(to: $0, behind: gates(of: old.id), standingFor: $0.overruled)
    }
    for was in routes(to: old, behind: lock.map { [$0] } ?? [], standingFor: []) {
      let had = was.needs.joined()
      let usable = try present.filter { route in
        try route.needs.allSatisfy { try $0.contains { try had.contains($0) || isKnown($0) } }
      }
      let lost = usable.reduce(was.edits) { $0.subtracting($1.edits) }
      guard !lost.isEmpty else { continue }
      return try cause(ofLosing: present.reduce(lost) { $0.subtracting($1.edits) }, from: old.id)
    }
    return try lacksContent(of: old, in: stored) ? .contentPending : nil
  }

  /// - Parameter settled: Ids by which an envelope of format 1 stood for edits that it still has.
  private func routes(
    to record: Record, behind gates: [Identifier], standingFor settled: [Identifier]
  )
    -> [Route]
  {
    let inForce = record.envelopesInForce
    let locks = inForce.compactMap(\.seal.lock)
    let way = [locks.isEmpty ? gates : locks].filter { !$0.isEmpty }
    let open = Set(record.openEdits).subtracting(record.faded)
    let sealed = record.envelopes.map { envelope in
      Route(
        edits: Set(record.unsettled(in: envelope) + settled),
        needs: envelope.seal.lock.map { (inForce.contains(envelope) ? [] : way) + [[$0]] } ?? way)
    }
    return sealed + (open.isEmpty ? [] : [Route(edits: open.union(settled), needs: way)])
  }

  /// - Parameter gone: The edits that are nowhere any more. With none, it is a lock that hides them.
  private func cause(ofLosing gone: Set<Identifier>, from id: Identifier) throws -> Removal {
    guard !gone.isEmpty else { return .locked }
    let kinds = try shared.entries[id]?.record.edits.map(\.kind) ?? []
    return kinds.contains(.fading)
      ? .madeFading : kinds.contains(.withdrawal) ? .madeDeviceOnly : .purged
  }

  private func lacksContent(of old: Record, in stored: [Record]) throws -> Bool {
    let (streams, heap) = (stored.flatMap(\.streams), shared.storage.heap)
    let (had, has) = (Set(old.streams.map(\.id)), Set(streams.map(\.id)))
    guard !had.isSubset(of: has) else { return false }
    let isReplacedByMissing = try streams.contains { stream in
      try !had.contains(stream.id) && stream.cover { try heap.contains($0.block) } == nil
    }
    return try isReplacedByMissing
      && old.streams.contains {
        try !has.contains($0.id) && $0.cover { try heap.contains($0.block) } != nil
      }
  }
}
