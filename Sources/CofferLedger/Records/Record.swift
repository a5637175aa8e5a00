import CofferBlocks
import CofferCrypto
import CofferModel
import CofferSystem

/// All that is known of one item or folder: every edit ever made to it, and where its files lie.
///
/// What the item is now follows from the set of its edits, in whatever order they arrived. That is
/// why two copies merge by union. A change of protection only moves edits into an envelope or out
/// of one, so the record keeps its id, and an edit made elsewhere meanwhile still finds it.
package struct Record: Equatable, Sendable {
  package enum Presence: Equatable, Sendable {
    case live
    /// With the deletion that put it there, whose id all that went with it shares.
    case trashed(by: Identifier, at: Instant)
    case purged
  }

  package let id: Identifier
  package internal(set) var type: ItemType
  /// Those that are in no envelope, in the order of ``Edit/precedes(_:_:)``.
  package internal(set) var edits: [Edit] = []
  /// In the order of their ids. Those of the envelopes are here too.
  package internal(set) var streams: [StoredStream] = []
  /// At most one for each content that a file has had, in the order of those streams' ids.
  package internal(set) var notes: [MediaNote] = []
  /// The fullest first.
  package internal(set) var envelopes: [Envelope] = []
  /// The placements and erasures that a later decision has set aside, in order.
  package internal(set) var overruled: [Identifier] = []
  /// Of blocks in which its streams lie, in order. Those of a shared block are in any one record.
  package internal(set) var digests: [BlockDigest] = []
}

// MARK: Reading

extension Record {
  package init(id: Identifier, type: ItemType) { (self.id, self.type) = (id, type) }

  /// A deletion holds only while it, or another, has seen every change: an edit beats a delete.
  package var presence: Presence {
    guard edits.contains(where: \.isDeletion) else { return .live }
    let erased = seen(by: \.isErasing)
    let changes = edits.filter { $0.kind == .change }.map(\.id) + envelopes.flatMap(unsettled)
    if edits.contains(where: \.isErasing), changes.allSatisfy(erased.contains) { return .purged }
    // What was added to a fading item is not the item, and must not pass for it.
    if let fading = edits.last(where: { $0.kind == .fading }) {
      return .trashed(by: fading.id, at: fading.time)
    }
    guard let last = edits.last(where: { $0.kind == .trash }),
      changes.allSatisfy(seen(by: \.isDeletion).contains)
    else { return .live }
    return .trashed(by: last.id, at: last.time)
  }

  /// The edits that some of the deletions have named.
  package func seen(by isWanted: (Edit) -> Bool) -> Set<Identifier> {
    Set(edits.filter(isWanted).flatMap(\.saw))
  }

  package var faded: Set<Identifier> { seen { $0.kind == .fading } }

  package var hasOpenChanges: Bool { edits.contains { $0.kind == .change } }

  /// The changes and trashings that are in no envelope.
  package var openEdits: [Identifier] { edits.filter { !$0.isErasing }.map(\.id) }

  /// Those, and the ones in its envelopes.
  package var allEdits: [Identifier] { openEdits + envelopes.flatMap(unsettled) }

  /// The values of a field that no other replaces, the winner last. More than one is a conflict.
  package func heads(of field: Name) -> [(edit: Identifier, value: Value)] {
    var all: [(edit: Edit, value: Value)] = []
    for edit in edits {
      if let value = edit.values.first(where: { $0.field == field }) { all.append((edit, value)) }
    }
    let replaced = Set(all.flatMap(\.value.replaces))
    // Edits rank in the order of the history, so that each value wins in its own revision.
    func rank(_ head: (edit: Edit, value: Value)) -> (Int, ByteString, Int, Instant, Identifier) {
      let count = head.value.form == .counter ? head.value.data : []
      let edit = head.edit
      return (
        head.value.form == .cleared ? 0 : 1, ByteString(count), edit.number, edit.time, edit.id
      )
    }
    return all.filter { !replaced.contains($0.edit.id) }.sorted { rank($0) < rank($1) }
      .map { ($0.edit.id, $0.value) }
  }

  /// A field's value, or nil if it has none.
  package subscript(field: Name) -> Value? {
    let values = edits.count == 1 ? edits[0].values : heads(of: field).suffix(1).map(\.value)
    // By index, which copies no value that is passed over. An unlock does this a million times.
    for index in values.indices where values[index].field == field {
      return values[index].form == .cleared ? nil : values[index]
    }
    return nil
  }

  package func identifier(_ field: Name) throws -> Identifier? {
    try self[field].map { try Identifier(decoding: $0.data) }
  }

  /// The folder that the record names. That at the top is all zeros.
  package var parent: Identifier { (try? identifier(Field.parent)) ?? .zero }

  /// The keys that a folder is locked with: several if it was protected in two places at once.
  package var locks: [Identifier] {
    heads(of: Field.lock).compactMap { try? Identifier(decoding: $0.value.data) }
      .withoutRepeats.sorted()
  }

  /// Every field that has ever had a value, in the order in which they first got one.
  package var fields: [Name] { edits.flatMap(\.values).map(\.field).withoutRepeats }

  /// The value of each field that has one.
  package var values: [Value] {
    edits.count == 1
      ? edits[0].values.filter { $0.form != .cleared } : fields.compactMap { self[$0] }
  }

  /// The record as each change to its values left it, oldest first.
  package var revisions: [Record] {
    edits.indices.filter { !edits[$0].values.isEmpty }.map {
      Record(id: id, type: type, edits: Array(edits[...$0]), streams: streams, notes: notes)
    }
  }
}

// MARK: Changing

extension Record {
  /// Adds a change whose values replace the present ones of their fields.
  ///
  /// - Parameter replacing: If false, they stand beside those, in conflict.
  package mutating func change(
    _ values: [Value], as id: Identifier = .random(), at time: Instant, replacing: Bool = true
  ) {
    var values = values
    for index in values.indices where replacing && !edits.isEmpty {
      values[index].replaces = heads(of: values[index].field).map(\.edit)
    }
    append(Edit(id: id, kind: .change, time: time, values: values))
    if !values.allSatisfy(\.replaces.isEmpty) { emptyReplaced() }
  }

  /// - Parameter contents: For a locked folder, the edits of all that it holds.
  package mutating func trash(as id: Identifier, at time: Instant, with contents: [Identifier] = [])
  {
    let own = edits.filter { $0.kind == .change }.map(\.id)
    append(Edit(id: id, kind: .trash, time: time, saw: own + contents))
  }

  /// Erases some edits. If there is any other, the record stays.
  package mutating func erase(
    _ seen: some Sequence<Identifier>, as kind: Edit.Kind, at time: Instant
  ) {
    // An envelope does not tell when its item was used, and neither does its end.
    let time = envelopes.isEmpty ? time : Instant(seconds: 0)
    append(Edit(id: .random(), kind: kind, time: time, saw: Set(seen).sorted()))
    reduce()
  }

  /// Sets placements or erasures aside, wherever the record is merged.
  package mutating func overrule(_ ids: some Sequence<Identifier>) {
    overruled = Set(overruled).union(ids).sorted()
    edits.removeAll { $0.isErasing && overruled.contains($0.id) }
  }

  /// Puts in place of each stream another note of where the same one lies.
  package mutating func replaceStreams(_ place: (StoredStream) throws -> StoredStream) rethrows {
    streams = try streams.map(place)
  }

  /// For another ledger, to which the erasures of this one mean nothing.
  package var withoutErasures: Record {
    var record = self
    record.edits.removeAll(where: \.isErasing)
    return record
  }

  private mutating func append(_ edit: Edit) {
    edits.append(edit)
    edits[edits.count - 1].number = (edits.dropLast().last?.number ?? 0) + 1
  }
}

extension Record: BinaryCoded {
  package init(from reader: inout ByteReader) throws {
    self.init(
      id: try Identifier(from: &reader), type: ItemType(rawValue: try reader.text()),
      edits: try reader.list(), streams: try reader.list())
    if edits.first?.kind == .erased { edits.removeAll { $0.kind == .erased } }
    // A record is always stored with its length, and ends where all that follows is empty.
    if !reader.isAtEnd { notes = try reader.list() }
    if !reader.isAtEnd { (envelopes, overruled) = (try reader.list(), try reader.list()) }
    if !reader.isAtEnd { digests = try reader.list() }
  }

  package func write(to writer: inout ByteWriter) {
    writer.value(id)
    writer.text(type.rawValue)
    writer.list(edits)
    writer.list(streams)
    let isPlain = envelopes.isEmpty && overruled.isEmpty && digests.isEmpty
    if !notes.isEmpty || !isPlain { writer.list(notes) }
    if !isPlain { writer.values(envelopes, overruled) }
    if !digests.isEmpty { writer.list(digests) }
  }
}
