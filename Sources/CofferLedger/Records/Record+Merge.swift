import CofferBlocks
import CofferCrypto
import CofferModel
import CofferSystem

/// The one place where anything leaves a record. An edit goes only if a deletion names it, or if
/// another part of the record holds it too; a value also if a forgetting names its edit. None of it needs a key.
extension Record {
  /// Takes in all that another copy of this record knows.
  package mutating func merge(_ other: Record) {
    let wasSealed = type == .envelope || other.type == .envelope
    if type == .envelope { type = other.type }
    history.merge(other.history, of: id)
    streams = streams(joining: other.streams)
    for note in other.notes { add(note) }
    envelopes += other.envelopes.filter { !envelopes.contains($0) }
    overrule(other.overruled)
    add(other.digests)
    reduce()
    if wasSealed && !hasOpenChanges { type = .envelope }
  }

  func streams(joining others: [StoredStream]) -> [StoredStream] {
    Dictionary((streams + others).map { ($0.id, $0) }) { mine, theirs in
      var both = mine
      both.merge(theirs)
      return both
    }.values.sorted { $0.id < $1.id }
  }

  mutating func reduce() {
    // A key outlives all that it seals, and nobody can know that no envelope is still to come.
    if type == .folderKey { removeMarks(where: \.isDeletion) }
    emptyReplaced()
    stripFaded()
    stripForgotten()
    if !envelopes.isEmpty {
      dropCoveredEnvelopes()
      dropSealedEdits()
    }
    if presence == .purged {
      edits.removeAll { !$0.isErasing }
      envelopes = []
    } else if !envelopes.isEmpty {
      // An envelope that the eraser could not open stays. What it did see need not.
      let erased = seen(by: \.isErasing)
      if edits.allSatisfy({ $0.kind != .change || erased.contains($0.id) }) {
        edits.removeAll { $0.kind == .change }
        type = .envelope
      }
    }
    dropUnusedStreams()
    dropUnusedDigests()
  }

  mutating func add(_ new: [BlockDigest]) {
    if !new.isEmpty, new != digests { digests = Set(digests + new).sorted() }
  }

  mutating func dropUnusedDigests() {
    guard !digests.isEmpty else { return }
    let used = Set(streams.flatMap(\.blocks).map(\.prefix))
    digests.removeAll { !used.contains($0.block) }
  }

  mutating func emptyReplaced() {
    guard history.hasLatest else { return }
    var edits = edits
    defer { self.edits = edits }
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

  package func differsOnlyInPlaces(from other: Record) -> Bool {
    var moved = other
    (moved.streams, moved.digests) = (streams, digests)
    return self == moved && streams.map(\.id) == other.streams.map(\.id)
  }

  /// Whether something is gone from it that `old` had, of which no stored copy may remain.
  func hasErased(from old: Record) -> Bool {
    let (present, former) = history.differences(from: old.history)
    let values = Dictionary(present.map { ($0.id, $0.values) }) { first, _ in first }
    return former.contains { !$0.values.isEmpty && values[$0.id] != $0.values }
      || old.envelopes.filter { !envelopes.contains($0) }.contains { was in
        holdsFaded(was) || !forgettings.allSatisfy(was.forgettings.contains)
          || !envelopes.contains { $0.seal == was.seal }
      }
  }

  /// Only the title and the folder stay, so that whatever else survives can be told apart.
  private mutating func stripFaded() { strip(faded) { Field.placing.contains($1.field) } }

  mutating func strip(_ ids: Set<Identifier>, sparing isSpared: (Edit, Value) -> Bool) {
    guard !ids.isEmpty else { return }
    edits = edits.map { edit in
      guard ids.contains(edit.id) else { return edit }
      var stripped = edit
      stripped.values = edit.values.filter { isSpared(edit, $0) }
      return stripped
    }
  }

  /// An envelope goes if a fuller one under the same keys holds all that it does. One that is
  /// overruled also goes if the parts in force hold that between them.
  private mutating func dropCoveredEnvelopes() {
    func rank(_ envelope: Envelope) -> (Int, Int, Int, ByteString) {
      (
        unsettled(in: envelope).count, isInForce(envelope) ? 1 : 0, envelope.level,
        ByteString(envelope.body)
      )
    }
    let inForce = Set(openEdits + envelopes.filter(isInForce).flatMap(\.edits))
    var kept: [Envelope] = []
    for envelope in envelopes.sorted(by: { rank($0) > rank($1) }) {
      let held = Set(unsettled(in: envelope))
      let isOverruled = !isInForce(envelope)
      let isCovered = kept.contains {
        $0.seal == envelope.seal && (isOverruled || isInForce($0)) && held.isSubset(of: $0.edits)
      }
      if held.isEmpty || isCovered || isOverruled && held.isSubset(of: inForce) { continue }
      kept.append(envelope)
    }
    envelopes = kept
  }

  /// What an envelope in force holds does not lie in the open beside it.
  private mutating func dropSealedEdits() {
    let sealed = envelopes.filter(isInForce).flatMap(\.edits)
    guard !sealed.isEmpty, history.count > 0 else { return }
    let held = faded.union(sealed)
    edits.removeAll { !$0.isErasing && held.contains($0.id) }
  }

  mutating func dropUnusedStreams() {
    guard !streams.isEmpty || !notes.isEmpty else { return }
    let files = Set(
      edits.flatMap(\.values).filter { $0.form == .file }.compactMap {
        try? FileReference(decoding: $0.data).stream
      })
    notes.removeAll { !files.contains($0.content) }
    let used = files.union(notes.compactMap(\.derived)).union(envelopes.flatMap(\.streams))
    streams.removeAll { !used.contains($0.id) }
  }
}
