import CofferBlocks
import CofferCrypto
import CofferModel
import CofferSystem

/// A record with the keys to its sealed values. Changes gather until ``finish(at:)`` makes them
/// one edit; setting a field to what it holds already is no change.
package struct OpenRecord: Sendable {
  package private(set) var record: Record
  private let keyring: Keyring
  private let author: DeviceID?
  /// Each with when it was set, which is its place in the edit.
  private var pending: [Name: (turn: Int, value: Value)] = [:]
  private var turns = 0

  /// - Parameter author: The device that is to be named for a change.
  package init(_ record: Record, keyring: Keyring, author: DeviceID? = nil) {
    self.author = author
    self.record = record
    self.keyring = keyring
  }

  // MARK: Reading

  /// A field's value, with the changes so far.
  package subscript(field: Name) -> Value? {
    guard let value = pending[field]?.value else { return record[field] }
    return value.form == .cleared ? nil : value
  }

  /// The members of a family that have a value, with the changes so far.
  package func members(of family: Field.Family) -> [Name] {
    (record.values + changes).map(\.field).filter { pending[$0]?.value.form != .cleared }
      .compactMap(family.member).withoutRepeats
  }

  private var changes: [Value] { pending.values.sorted { $0.turn < $1.turn }.map(\.value) }

  package func plaintext(of value: Value) throws -> [UInt8] {
    guard value.form == .sealed else { return Array(value.data) }
    let sealed = try Sealed(decoding: value.data)
    return try key(of: sealed.epoch).open(sealed.bytes, in: context("field-v1", value.field))
  }

  package func file(in value: Value) throws -> StoredFile {
    let (reference, stream) = try record.file(in: value)
    let key: Key<Role.Content> = try key(of: reference.key.epoch)
      .unwrap(reference.key.bytes, in: context("file-key-v1", value.field))
    var file = StoredFile(stream: stream, key: key, date: reference.date)
    if let note = record.note(on: stream.id) {
      (file.findings, file.derived) = (note.findings, note.derived.flatMap(record.stream))
    }
    return file
  }

  /// The fields that were given different values in two places, neither knowing of the other.
  /// Two locks are no conflict: a folder has both.
  package var conflicts: [Name] {
    guard record.history.count > 1 else { return [] }
    let all = record.history.heads
    return all.fields.filter { field in
      let heads = all[field].ranked.map(\.value).filter { $0.form != .counter }
      return heads.count > 1 && field != Field.lock
        && Set(heads.map { $0.form == .cleared ? nil : try? plaintext(of: $0) }).count > 1
    }
  }

  // MARK: Changing

  package mutating func set(_ field: Name, open bytes: some Sequence<UInt8>) {
    set(Value(field: field, form: .open, data: ArraySlice(bytes)))
  }

  package mutating func set(_ field: Name, secret bytes: [UInt8]) throws {
    if let value = self[field], value.form == .sealed, (try? plaintext(of: value)) == bytes {
      return set(value)
    }
    set(Value(field: field, form: .sealed, data: try seal(bytes, as: field)))
  }

  package mutating func set(_ field: Name, file: StoredFile) throws {
    set(Value(field: field, form: .file, data: try refer(to: file, as: field, generation: 0)))
  }

  package mutating func clear(_ field: Name) { set(Value(field: field, form: .cleared, data: [])) }

  package mutating func set(_ value: Value) {
    let heads = record.heads(of: value.field).map(\.value)
    // Setting a field in conflict settles it, even if to the value that was winning.
    let isSame =
      heads.isEmpty
      ? value.form == .cleared : heads.allSatisfy { ($0.form, $0.data) == (value.form, value.data) }
    (pending[value.field], turns) = (isSame ? nil : (turns, value), turns + 1)
  }

  /// Sets a field that holds nothing, even if it is set already, so that it has this edit's time.
  package mutating func renew(_ field: Name) {
    (pending[field], turns) = ((turns, Value(field: field, form: .open, data: [])), turns + 1)
  }

  package var isChanged: Bool { !pending.isEmpty }

  /// The record with one edit more.
  package func finish(at time: Instant) -> Record {
    var changed = record
    changed.change(changes, as: author?.newEditID() ?? .random(), at: time)
    return changed
  }

  /// The same for a change that was made elsewhere, by someone who did not know of all that is here.
  /// Where it meets a value that it does not replace, the later of the two is in use.
  ///
  /// - Parameter wasSeen: Whether its maker had that value before them.
  package func finish(as id: Identifier, at time: Instant, replacing wasSeen: (Value) -> Bool)
    -> Record
  {
    var edit = Edit(id: id, kind: .change, time: time, values: changes)
    let edits = record.edits
    var (floor, ceiling) = (0, (edits.last?.number ?? 0) + 1)
    for (index, value) in edit.values.enumerated() {
      let replaced = edits.filter { $0.value(of: value.field).map(wasSeen) == true }
      edit.values[index].replaces = replaced.map(\.id)
      floor = max(floor, replaced.last?.number ?? 0)
      for rival in record.history.heads(of: value.field).ranked
      where rival.time > time && !wasSeen(rival.value) {
        ceiling = min(ceiling, rival.number)
      }
    }
    edit.number = max(floor + 1, ceiling)
    var changed = record
    changed.history.merge(History(recent: [edit]), of: record.id)
    return changed
  }

  /// The record with a derived edit for each change, but for those of fields that have ever had a value.
  ///
  /// - Parameter sample: Bytes of its content, which every device takes from the same place.
  package func finishAsDerived(sample: [UInt8]) -> Record {
    var changed = record
    // An edit outlasts the forgetting of its value.
    let known = Set(record.edits.map(\.id))
    for value in changes where record.heads(of: value.field).isEmpty {
      let id = Identifier(deriving: value.field, of: record.id, sample: sample)
      guard !known.contains(id) else { continue }
      changed.change([value], as: id, at: record.firstChanged ?? Instant(seconds: 0))
    }
    return changed
  }

  // MARK: Rewriting the history

  /// The record with copies in place of some files, in every edit that names them.
  ///
  /// - Parameter copy: Gives the same content under a new key, or nil to leave it where it is.
  package func replacingFiles(_ copy: (StoredFile) throws -> StoredFile?) throws -> Record {
    var new = self
    try new.rewrite { new, value in
      guard let file = try? file(in: value), var copy = try copy(file) else { return value.data }
      copy.date = file.date
      let generation = try record.file(in: value).reference.generation + 1
      return try new.refer(to: copy, as: value.field, generation: generation)
    }
    new.record.dropUnusedStreams()
    return new.record
  }

  /// The same history as another record, on which no deletion of this one has any hold.
  package func copy(as id: Identifier) throws -> Record {
    let edits = record.edits.filter { !$0.isDeletion }
    var new = OpenRecord(
      Record(
        id: id, type: record.type, edits: edits, streams: record.streams, notes: record.notes),
      keyring: keyring)
    try new.rewrite { new, value in
      switch value.form {
      case .sealed: try new.seal(plaintext(of: value), as: value.field)
      case .file: try new.refer(to: file(in: value), as: value.field, generation: 0)
      default: value.data
      }
    }
    return new.record
  }

  /// Values that were equal stay so.
  private mutating func rewrite(_ data: (inout OpenRecord, Value) throws -> ArraySlice<UInt8>)
    throws
  {
    var done: [[ByteString]: ArraySlice<UInt8>] = [:]
    var edits = record.edits
    for (index, edit) in edits.enumerated() {
      for (place, value) in edit.values.enumerated()
      where value.form == .sealed || value.form == .file {
        let old = [ByteString(value.field.bytes), ByteString(value.data)]
        let new = try done[old] ?? data(&self, value)
        (done[old], edits[index].values[place].data) = (new, new)
      }
    }
    record.edits = edits
  }

  private func seal(_ bytes: [UInt8], as field: Name) throws -> ArraySlice<UInt8> {
    let sealed = try key(of: keyring.epoch).seal(bytes, in: context("field-v1", field))
    return Sealed(epoch: keyring.epoch, bytes: sealed).encoded[...]
  }

  private mutating func refer(to file: StoredFile, as field: Name, generation: Int) throws
    -> ArraySlice<UInt8>
  {
    let wrapped = try key(of: keyring.epoch).wrap(file.key, in: context("file-key-v1", field))
    record.add(file.stream)
    record.annotate(file)
    return FileReference(
      stream: file.stream.id, date: file.date, key: Sealed(epoch: keyring.epoch, bytes: wrapped),
      generation: generation
    ).encoded[...]
  }

  private func key(of epoch: Identifier) throws -> Key<Role.Sealing> {
    try keyring.key(of: epoch).item(record.id, type: record.type.rawValue)
  }

  private func context(_ label: String, _ field: Name) -> Context {
    Context(label, keyring.vault.encoded, record.id.encoded, Array(field.bytes))
  }
}
