import CofferBlocks
import CofferCrypto
import CofferMedia
import CofferSystem

/// A file's content, with the key that opens it.
struct StoredFile {
  let stream: StoredStream
  let key: Key<Role.Content>
  /// The modification time that the file had.
  let date: Instant
  /// If it is known to be a picture or a film. The thumbnail is sealed under the same key.
  var facts: MediaFacts?
  var thumbnail: StoredStream?

  var blocks: [BlockName] { stream.blocks + (thumbnail?.blocks ?? []) }
}

/// How a field names a file's content.
struct FileReference: BinaryCoded {
  let stream: Identifier
  let date: Instant
  let key: Sealed

  init(stream: Identifier, date: Instant, key: Sealed) {
    self.stream = stream
    self.date = date
    self.key = key
  }

  init(from reader: inout ByteReader) throws {
    self.init(stream: try reader.value(), date: try reader.time(), key: try reader.value())
  }

  func write(to writer: inout ByteWriter) {
    writer.value(stream)
    writer.time(date)
    writer.value(key)
  }
}

/// A record with the keys to its sealed values. Changes gather until ``finish(at:)`` makes them
/// one edit; setting a field to what it holds already is no change.
struct OpenRecord {
  private(set) var record: Record
  private let keyring: Keyring
  private var pending: [Value] = []

  init(_ record: Record, keyring: Keyring) {
    self.record = record
    self.keyring = keyring
  }

  // MARK: Reading

  /// A field's value, with the changes so far.
  subscript(field: Name) -> Value? {
    guard let value = pending.first(where: { $0.field == field }) else { return record[field] }
    return value.form == .cleared ? nil : value
  }

  /// The members of a family that have a value, with the changes so far.
  func members(of family: Field.Family) -> [Name] {
    let added = pending.map(\.field).filter { record[$0] == nil }
    return (record.values.map(\.field) + added).filter { self[$0] != nil }.compactMap(family.member)
  }

  func plaintext(of value: Value) throws -> [UInt8] {
    guard value.form == .sealed else { return Array(value.data) }
    let sealed = try Sealed(decoding: value.data)
    return try key(of: sealed.epoch).open(sealed.bytes, in: context("field-v1", value.field))
  }

  func file(in value: Value) throws -> StoredFile {
    let (reference, stream) = try record.file(in: value)
    let key: Key<Role.Content> = try key(of: reference.key.epoch)
      .unwrap(reference.key.bytes, in: context("file-key-v1", value.field))
    let note = record.note(on: stream.id)
    return StoredFile(
      stream: stream, key: key, date: reference.date, facts: note?.facts,
      thumbnail: record.streams.first { $0.id == note?.thumbnail })
  }

  /// The fields that were given different values in two places, neither knowing of the other.
  var conflicts: [Name] {
    guard record.edits.count > 1 else { return [] }
    return record.fields.filter { field in
      let heads = record.heads(of: field).map(\.value).filter { $0.form != .counter }
      return heads.count > 1
        && Set(heads.map { $0.form == .cleared ? nil : try? plaintext(of: $0) }).count > 1
    }
  }

  // MARK: Changing

  mutating func set(_ field: Name, open bytes: some Sequence<UInt8>) {
    set(Value(field: field, form: .open, data: ArraySlice(bytes)))
  }

  mutating func set(_ field: Name, secret bytes: [UInt8]) throws {
    if let value = self[field], value.form == .sealed, (try? plaintext(of: value)) == bytes {
      return set(value)
    }
    let sealed = try key(of: keyring.epoch).seal(bytes, in: context("field-v1", field))
    let data = Sealed(epoch: keyring.epoch, bytes: sealed).encoded
    set(Value(field: field, form: .sealed, data: data[...]))
  }

  mutating func set(_ field: Name, file: StoredFile) throws {
    let wrapped = try key(of: keyring.epoch).wrap(file.key, in: context("file-key-v1", field))
    let reference = FileReference(
      stream: file.stream.id, date: file.date, key: Sealed(epoch: keyring.epoch, bytes: wrapped))
    record.streams = (record.streams.filter { $0.id != file.stream.id } + [file.stream]).sorted {
      $0.id < $1.id
    }
    if file.facts != nil { record.annotate(file) }
    set(Value(field: field, form: .file, data: reference.encoded[...]))
  }

  mutating func clear(_ field: Name) { set(Value(field: field, form: .cleared, data: [])) }

  mutating func set(_ value: Value) {
    pending.removeAll { $0.field == value.field }
    let heads = record.edits.isEmpty ? [] : record.heads(of: value.field).map(\.value)
    // Setting a field in conflict settles it, even if to the value that was winning.
    let isSame =
      heads.isEmpty
      ? value.form == .cleared : heads.allSatisfy { ($0.form, $0.data) == (value.form, value.data) }
    if !isSame { pending.append(value) }
  }

  var isChanged: Bool { !pending.isEmpty }

  /// The record with one edit more.
  func finish(at time: Instant, replacing: Bool = true) -> Record {
    var changed = record
    changed.change(pending, at: time, replacing: replacing)
    return changed
  }

  private func key(of epoch: Identifier) throws -> Key<Role.Sealing> {
    try keyring.key(of: epoch).item(record.id, type: record.type.rawValue)
  }

  private func context(_ label: String, _ field: Name) -> Context {
    Context(label, keyring.vault.encoded, record.id.encoded, Array(field.bytes))
  }
}

extension Record {
  /// What a file value names, as far as that can be told without a key.
  func file(in value: Value) throws -> (reference: FileReference, stream: StoredStream) {
    guard value.form == .file else { throw Malformed() }
    let reference = try FileReference(decoding: value.data)
    guard let stream = streams.first(where: { $0.id == reference.stream }) else {
      throw Malformed()
    }
    return (reference, stream)
  }
}
