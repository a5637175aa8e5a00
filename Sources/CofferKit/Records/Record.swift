import CofferBlocks
import CofferCrypto
import CofferSystem

/// All that is known of one item or folder: every edit ever made to it, and where its files lie.
///
/// What the item is now follows from the set of its edits, in whatever order they arrived. That is
/// why two copies merge by union.
struct Record: Equatable, Sendable {
  enum Presence: Equatable {
    case live
    /// With the deletion that put it there, whose id all that went with it shares.
    case trashed(by: Identifier, at: Instant)
    case purged
  }

  let id: Identifier
  let type: ItemType
  /// In the order of ``Edit/precedes(_:_:)``.
  private(set) var edits: [Edit] = []
  /// In the order of their ids.
  var streams: [StoredStream] = []
  /// At most one for each content that a file has had, in the order of those streams' ids.
  var notes: [MediaNote] = []

  // MARK: Reading

  /// A deletion holds only while it, or another, has seen every change: an edit beats a delete.
  var presence: Presence {
    guard let last = edits.last(where: \.isDeletion) else { return .live }
    func covers(_ deletions: [Edit]) -> Bool {
      let seen = Set(deletions.flatMap(\.saw))
      return edits.allSatisfy { $0.isDeletion || seen.contains($0.id) }
    }
    if covers(edits.filter(\.isErasing)) { return .purged }
    return covers(edits) ? .trashed(by: last.id, at: last.time) : .live
  }

  /// The record that has taken its place, if it was moved into other protection.
  var successor: Identifier? { edits.last { $0.kind == .move }?.successor }

  /// The values of a field that no other replaces, the winner last. More than one is a conflict.
  func heads(of field: Name) -> [(edit: Identifier, value: Value)] {
    var all: [(edit: Edit, value: Value)] = []
    for edit in edits {
      if let value = edit.values.first(where: { $0.field == field }) { all.append((edit, value)) }
    }
    let replaced = Set(all.flatMap(\.value.replaces))
    // Edits rank in the order of the history, so that each value wins in its own revision.
    func rank(_ head: (edit: Edit, value: Value)) -> (Int, Name, Int, Instant, Identifier) {
      let count = head.value.form == .counter ? head.value.data : []
      let edit = head.edit
      return (head.value.form == .cleared ? 0 : 1, Name(count), edit.number, edit.time, edit.id)
    }
    return all.filter { !replaced.contains($0.edit.id) }.sorted { rank($0) < rank($1) }
      .map { ($0.edit.id, $0.value) }
  }

  /// A field's value, or nil if it has none.
  subscript(field: Name) -> Value? {
    let values = edits.count == 1 ? edits[0].values : heads(of: field).suffix(1).map(\.value)
    // By index, which copies no value that is passed over. An unlock does this a million times.
    for index in values.indices where values[index].field == field {
      return values[index].form == .cleared ? nil : values[index]
    }
    return nil
  }

  /// Every field that has ever had a value, in the order in which they first got one.
  var fields: [Name] {
    var seen: Set<Name> = []
    return edits.flatMap(\.values).map(\.field).filter { seen.insert($0).inserted }
  }

  /// The value of each field that has one.
  var values: [Value] {
    edits.count == 1
      ? edits[0].values.filter { $0.form != .cleared } : fields.compactMap { self[$0] }
  }

  /// The record as each change to its values left it, oldest first.
  var revisions: [Record] {
    edits.indices.filter { !edits[$0].values.isEmpty }.map {
      Record(id: id, type: type, edits: Array(edits[...$0]), streams: streams, notes: notes)
    }
  }

  // MARK: Changing

  /// Adds a change whose values replace the present ones of their fields.
  ///
  /// - Parameter replacing: If false, they stand beside those, in conflict.
  mutating func change(_ values: [Value], at time: Instant, replacing: Bool = true) {
    var values = values
    for index in values.indices where replacing && !edits.isEmpty {
      values[index].replaces = heads(of: values[index].field).map(\.edit)
    }
    append(Edit(id: .random(), kind: .change, time: time, values: values))
    if !values.allSatisfy(\.replaces.isEmpty) { emptyReplaced() }
  }

  mutating func delete(
    _ kind: Edit.Kind, id: Identifier, at time: Instant, successor: Identifier? = nil
  ) {
    let saw = edits.filter { !$0.isDeletion }.map(\.id)
    append(Edit(id: id, kind: kind, time: time, saw: saw, successor: successor))
    eraseIfPurged()
  }

  mutating func purge(becoming successor: Identifier?, at time: Instant) {
    delete(successor == nil ? .purge : .move, id: .random(), at: time, successor: successor)
  }

  /// Takes in all that another copy of this record knows.
  mutating func merge(_ other: Record) {
    // An erased edit comes back with its values if a concurrent change has revived the item.
    edits = Dictionary((edits + other.edits).map { ($0.id, $0) }) { $0.kind == .erased ? $1 : $0 }
      .values.sorted(by: Edit.precedes)
    streams = Dictionary((streams + other.streams).map { ($0.id, $0) }) { mine, theirs in
      var both = mine
      both.merge(theirs)
      return both
    }.values.sorted { $0.id < $1.id }
    for note in other.notes { add(note) }
    emptyReplaced()
    eraseIfPurged()
  }

  private mutating func append(_ edit: Edit) {
    edits.append(edit)
    edits[edits.count - 1].number = (edits.dropLast().last?.number ?? 0) + 1
  }

  private mutating func emptyReplaced() {
    for field in Set(edits.flatMap { $0.values.filter { $0.form == .latest }.map(\.field) }) {
      let kept = heads(of: field).map(\.edit)
      for index in edits.indices where !kept.contains(edits[index].id) {
        guard let place = edits[index].values.firstIndex(where: { $0.field == field }) else {
          continue
        }
        edits[index].values[place].data = []
      }
    }
  }

  private mutating func eraseIfPurged() {
    guard presence == .purged else { return }
    edits = edits.map { $0.isDeletion ? $0 : Edit(id: $0.id, kind: .erased) }
      .sorted(by: Edit.precedes)
    (streams, notes) = ([], [])
  }
}

extension Record: BinaryCoded {
  init(from reader: inout ByteReader) throws {
    self.init(
      id: try Identifier(from: &reader), type: ItemType(rawValue: try reader.text()),
      edits: try reader.list(), streams: try reader.list())
    // A record is always stored with its length, and one without notes ends here.
    if !reader.isAtEnd { notes = try reader.list() }
  }

  func write(to writer: inout ByteWriter) {
    writer.value(id)
    writer.text(type.rawValue)
    writer.list(edits)
    writer.list(streams)
    if !notes.isEmpty { writer.list(notes) }
  }
}
