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
  /// The edits that are in no envelope.
  var history = History()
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

  init(
    id: Identifier, type: ItemType, edits: [Edit], streams: [StoredStream] = [],
    notes: [MediaNote] = []
  ) {
    self.init(id: id, type: type, streams: streams, notes: notes)
    self.edits = edits
  }

  /// All that are in no envelope, in order. Each use takes as long as the history is.
  package internal(set) var edits: [Edit] {
    get { history.all }
    set { history.replaceAll(with: newValue, of: id) }
  }

  /// Its rows in a table, apart from its own.
  var chapters: [Chapter] { history.chapters + envelopes.flatMap(\.chapters) }

  /// A deletion holds only while it, or another, has seen every change: an edit beats a delete, unless
  /// it is derived.
  package var presence: Presence {
    let deletions = history.marks.filter(\.isDeletion)
    guard !deletions.isEmpty else { return .live }
    let erased = seen(by: \.isErasing)
    let changes = (edits.filter { $0.kind == .change }.map(\.id) + envelopes.flatMap(unsettled))
      .filter { !$0.isDerivedEdit }
    if deletions.contains(where: \.isErasing), changes.allSatisfy(erased.contains) {
      return .purged
    }
    // What was added to a fading item is not the item, and must not pass for it.
    if let fading = deletions.last(where: { $0.kind == .fading }) {
      return .trashed(by: fading.id, at: fading.time)
    }
    guard let last = deletions.last(where: { $0.kind == .trash }),
      changes.allSatisfy(seen(by: \.isDeletion).contains)
    else { return .live }
    return .trashed(by: last.id, at: last.time)
  }

  /// The edits that some of the deletions have named.
  package func seen(by isWanted: (Edit) -> Bool) -> Set<Identifier> {
    Set(history.marks.filter(isWanted).flatMap(\.saw))
  }

  package var faded: Set<Identifier> { seen { $0.kind == .fading } }

  package var hasOpenChanges: Bool { history.firstChange != nil }

  /// The changes and trashings that are in no envelope.
  package var openEdits: [Identifier] { edits.filter { !$0.isErasing }.map(\.id) }

  /// Those, and the ones in its envelopes.
  package var allEdits: [Identifier] { openEdits + envelopes.flatMap(unsettled) }

  /// The edits that make it what it is now, in order. Whoever has them has all that shows.
  package var frontier: [Identifier] {
    if let edit = history.only { return [edit.id] }
    let heads = history.heads
    let ids = heads.fields.flatMap { heads[$0].ranked.map(\.edit) } + history.marks.map(\.id)
    return Set(ids + (history.last.map { [$0.id] } ?? [])).sorted()
  }

  /// The values of a field that no other replaces, the winner last. More than one is a conflict.
  package func heads(of field: Name) -> [(edit: Identifier, value: Value)] {
    history.heads(of: field).ranked.map { ($0.edit, $0.value) }
  }

  /// A field's value, or nil if it has none.
  package subscript(field: Name) -> Value? {
    let value =
      if let edit = history.only { edit.value(of: field) } else { heads(of: field).last?.value }
    return value?.form == .cleared ? nil : value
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
  package var fields: [Name] { history.heads.fields }

  /// The value of each field that has one.
  package var values: [Value] {
    if let edit = history.only { return edit.values.filter { $0.form != .cleared } }
    let heads = history.heads
    return heads.fields.compactMap { heads[$0].ranked.last?.value }.filter { $0.form != .cleared }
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
    for index in values.indices where replacing && history.count > 0 {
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
    removeMarks { [overruled] in $0.isErasing && overruled.contains($0.id) }
  }

  /// Puts in place of each stream another note of where the same one lies.
  package mutating func replaceStreams(_ place: (StoredStream) throws -> StoredStream) rethrows {
    streams = try streams.map(place)
  }

  /// For another ledger, to which the erasures of this one mean nothing.
  package var withoutErasures: Record {
    var record = self
    record.removeMarks(where: \.isErasing)
    return record
  }

  /// Removes some of the edits that are no changes.
  mutating func removeMarks(where isGoing: (Edit) -> Bool) {
    guard history.marks.contains(where: isGoing) else { return }
    edits.removeAll { $0.kind != .change && isGoing($0) }
  }

  mutating func append(_ edit: Edit) {
    var edit = edit
    edit.number = (history.last?.number ?? 0) + 1
    history.append(edit, of: id)
  }
}
