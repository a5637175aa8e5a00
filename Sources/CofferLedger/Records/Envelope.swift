import CofferBlocks
import CofferCrypto
import CofferModel
import CofferSystem

/// A record's edits, sealed under a folder's key, a day's key or both. It lists them by their ids,
/// so a device without those keys can still tell what a merge or a deletion leaves out.
package struct Envelope: Equatable, Sendable {
  /// Names the decision to put the record under these keys. A later one overrules it.
  let placement: Identifier
  package let seal: Seal
  /// One more than that of any envelope that its maker knew of. It is 0 for one from format 1,
  /// whose `edits` stand for those inside, and are overruled once it has been sealed again.
  let level: Int
  fileprivate(set) var edits: [Identifier]
  package let streams: [Identifier]
  package let hasConflict: Bool
  /// Those of its edits that erase earlier values.
  var forgettings: [Identifier] = []
  let body: ArraySlice<UInt8>
  /// Those of the record inside, each sealed by itself, in order.
  var chapters: [Chapter] = []
}

extension Record {
  func isInForce(_ envelope: Envelope) -> Bool { !overruled.contains(envelope.placement) }

  /// The envelopes that say where the record belongs. It shows only if one of them opens. With
  /// none, it belongs in the open.
  package var envelopesInForce: [Envelope] {
    let inForce = envelopes.filter(isInForce)
    return inForce.isEmpty && !hasOpenChanges ? envelopes : inForce
  }

  /// The edits for the sake of which an envelope is kept.
  package func unsettled(in envelope: Envelope) -> [Identifier] {
    let gone = envelope.level == 0 ? faded.union(overruled) : faded
    return gone.isEmpty ? envelope.edits : envelope.edits.filter { !gone.contains($0) }
  }

  /// Whether an envelope has values that have faded, which only its keys can take out.
  package func holdsFaded(_ envelope: Envelope) -> Bool {
    faded.contains(where: envelope.edits.contains)
  }

  /// Whether it takes more than one part to have all its edits, as after changes in two places.
  package var isScattered: Bool {
    guard envelopes.count + (openEdits.isEmpty ? 0 : 1) > 1 else { return false }
    let all = Set(allEdits)
    return !envelopesInForce.contains { all.isSubset(of: $0.edits) }
  }

  /// The record as it returns to a ledger in which `purged` stands for it.
  package func returning(over purged: Record) -> Record {
    var record = self
    record.overrule(purged.edits.filter(\.isErasing).map(\.id))
    // One from format 1 may have been sealed again before the purge, and must count once more.
    for (index, envelope) in envelopes.enumerated() where envelope.level == 0 {
      record.envelopes[index].edits = (envelope.edits + [.random()]).sorted()
    }
    return record
  }

  /// What is in one of its envelopes.
  ///
  /// - Parameter keys: The day's key, then the folder's, as far as the envelope has them.
  package func open(_ envelope: Envelope, with keys: [Key<Role.Sealing>], vault: Identifier) throws
    -> Record
  {
    var inner = try EnvelopeKeys(keys: keys, vault: vault, record: id).open(envelope)
    guard inner.id == id, inner.envelopes.isEmpty else { throw Malformed() }
    inner.streams = streams
    if envelope.level == 0 { inner.overrule(envelope.edits) }
    return inner
  }

  /// The record as it shows: what lies in the open, and what some of its envelopes held.
  ///
  /// - Parameter isAtHand: Of two copies of one file, one that is here wins over one that is not.
  package func opened(with contents: [Record], isAtHand: (StoredStream) -> Bool) -> Record {
    if contents.count == 1, envelopes.count == 1, history.count == 0 { return contents[0] }
    func isReadable(_ edit: Edit) -> Bool {
      edit.values.allSatisfy { value in (try? file(in: value)).map { isAtHand($0.stream) } ?? true }
    }
    var whole = self
    whole.envelopes = []
    let best = Dictionary(grouping: edits + contents.flatMap(\.edits), by: \.id).values.flatMap {
      copies in
      let fullest = copies.map(\.values.count).max()
      let readable =
        copies.count == 1 ? [] : copies.filter { $0.values.count == fullest && isReadable($0) }
      return readable.isEmpty ? copies : readable
    }
    whole.edits = Edit.union(best)
    whole.type = contents.first?.type ?? type
    whole.merge(
      Record(
        id: id, type: whole.type, notes: contents.flatMap(\.notes),
        overruled: contents.flatMap(\.overruled)))
    return whole
  }

  /// Two opened copies of a record as one, with each file from a copy whose content is here.
  package func joined(with other: Record, isAtHand: (StoredStream) -> Bool) -> Record {
    var both = self
    both.streams = streams(joining: other.streams)
    return both.opened(with: [other], isAtHand: isAtHand)
  }

  /// Takes in the changes and trashings that only a copy in another ledger has.
  package mutating func absorb(_ other: Record) {
    var new = other.withoutErasures
    let known = other.faded.union(edits.map(\.id))
    new.edits.removeAll { known.contains($0.id) }
    merge(new)
  }

  /// An opened record, for a ledger in which `old` stands for it. Merged with that, it puts the
  /// record in the open and overrules every envelope.
  package func placedInTheOpen(over old: Record?) -> Record {
    guard let old, !old.envelopes.isEmpty else { return self }
    var record = self
    record.overrule(old.envelopes.map(\.placement))
    return record
  }

  /// The same, but it puts the record under `seal` and overrules every other envelope.
  ///
  /// - Parameter keys: The day's key, then the folder's, as far as `seal` has them.
  package func placed(
    under seal: Seal, keys: [Key<Role.Sealing>], over old: Record?, hasConflict: Bool,
    vault: Identifier
  ) -> Record {
    let before = old?.envelopes ?? []
    let erasures = history.marks.filter(\.isErasing)
    var outer = Record(id: id, type: .envelope, edits: erasures, streams: streams)
    outer.overrule(overruled + (old?.overruled ?? []))
    let present = before.first { $0.seal == seal && outer.isInForce($0) }?.placement
    outer.overrule(before.map(\.placement).filter { $0 != present })
    // Two devices that seal one record at once have made one decision.
    let placement =
      present
      ?? Identifier(
        derivedAs: "placement-v1", from: ByteWriter.encode { $0.values(id, seal, outer.overruled) })
    let inner = Record(id: id, type: type, history: withoutErasures.history, notes: notes)
    let keys = EnvelopeKeys(keys: keys, vault: vault, record: id)
    outer.envelopes = [
      Envelope(
        placement: placement, seal: seal, level: (before.map(\.level).max() ?? 0) + 1,
        edits: Set(openEdits).subtracting(faded).sorted(), streams: streams.map(\.id),
        hasConflict: hasConflict, forgettings: inner.forgettings.sorted(),
        body: keys.seal(body: inner),
        chapters: keys.seal(inner.chapters, after: before.filter { $0.seal == seal }))
    ]
    return outer
  }
}

extension Envelope: BinaryCoded {
  package init(from reader: inout ByteReader) throws {
    self.init(
      placement: try reader.value(), seal: try reader.value(), level: try reader.number(),
      edits: try reader.list(), streams: try reader.list(), hasConflict: try reader.flag(),
      forgettings: try reader.list(), body: try reader.blob())
    guard level < 1 << 48, seal.lock != nil || seal.fade != nil else { throw Malformed() }
  }

  package func write(to writer: inout ByteWriter) {
    writer.values(placement, seal)
    writer.number(level)
    writer.values(edits, streams, hasConflict, forgettings)
    writer.blob(body)
  }
}
