import CofferBlocks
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
      let wraps = try ownWraps(of: old.id).map(\.id)
      return try old.wraps.map(\.id).allSatisfy(wraps.contains) || isKnown(old.id) ? nil : .locked
    }
    let stored = try stored(old.id).map(\.record)
    let present = stored.flatMap {
      routes(to: $0, behind: gates(of: old.id), standingFor: $0.overruled)
    }
    // A trashing or a forgetting that has gone is no loss.
    let marks = old.edits.filter { $0.kind != .change }.map(\.id)
    for was in routes(to: old, behind: lock.map { [$0] } ?? [], standingFor: []) {
      let had = was.needs.joined()
      let usable = try present.filter { route in
        try route.needs.allSatisfy { try $0.contains { try had.contains($0) || isKnown($0) } }
      }
      let lost = usable.reduce(was.edits.subtracting(marks)) { $0.subtracting($1.edits) }
      guard !lost.isEmpty else { continue }
      return try cause(ofLosing: present.reduce(lost) { $0.subtracting($1.edits) }, from: old.id)
    }
    if !stored.flatMap(\.forgettings).allSatisfy(old.forgettings.contains) { return .forgotten }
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

  /// Whether a copy has the only form of a file that is here, whatever it was kept for.
  func isOnlyWholeForm(_ copy: KeptCopy) throws -> Bool {
    try copy.entry.hasStreams
      && lacksContent(of: copy.entry.record, in: stored(copy.entry.id).map(\.record))
  }

  /// Whether a file of `old` that is in this store has given way to a form of it that is not. The
  /// two are told by their size, which takes no key.
  func lacksContent(of old: Record, in stored: [Record]) throws -> Bool {
    func isHere(_ stream: StoredStream) throws -> Bool {
      try stream.cover { try shared.storage.heap.contains($0.block) } != nil
    }
    let streams = stored.flatMap(\.streams)
    let present = Set(streams.map(\.id))
    let dropped = old.streams.filter { !present.contains($0.id) }
    guard !dropped.isEmpty else { return false }
    let awaited = Set(try streams.filter { try !isHere($0) }.map(\.size))
    return try dropped.contains { try awaited.contains($0.size) && isHere($0) }
  }
}
