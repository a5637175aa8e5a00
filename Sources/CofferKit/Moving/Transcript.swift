import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSystem

/// An item's versions, opened, to be written again under another vault's keys. The copy has no id
/// and no key of the original's.
struct Transcript {
  private let record: Record
  /// Oldest first.
  private let versions: [(time: Instant, open: OpenRecord)]

  init(_ record: Record, keyring: Keyring) {
    self.record = record
    versions = zip(record.versions, record.revisions).map {
      ($0.time, OpenRecord($1, keyring: keyring))
    }
  }

  /// Each that any version has, once.
  func files() throws -> [StoredFile] {
    var seen: Set<Identifier> = []
    return try versions.flatMap { _, open in
      try open.record.values.filter { $0.form == .file }.map(open.file)
    }.filter { seen.insert($0.stream.id).inserted }
  }

  /// - Parameters:
  ///   - title: In place of its present one.
  ///   - files: The copy of each of ``files()``, by the id of the original's stream.
  func copy(
    as id: Identifier, titled title: Name, in parent: Identifier, files: [Identifier: StoredFile],
    for snapshot: Snapshot
  ) throws -> Record {
    let place = Value(field: Field.parent, form: .open, data: parent.encoded[...])
    let presentTitle = record[Field.title]?.data
    var copy = Record(id: id, type: record.type)
    var previous: [Name: Value] = [:]
    for (index, (time, original)) in versions.enumerated() {
      var open = snapshot.open(consume copy)
      let values = original.record.values.filter { $0.field != Field.parent }
      for value in values where previous.removeValue(forKey: value.field) != value {
        switch value.form {
        case .sealed:
          try open.set(value.field, secret: original.plaintext(of: value))
        case .file:
          let old = try original.file(in: value)
          guard var file = files[old.stream.id] else { throw Malformed() }
          file.date = old.date
          try open.set(value.field, file: file)
        default:
          let isRenamed = value.field == Field.title && value.data == presentTitle
          open.set(
            Value(field: value.field, form: value.form, data: isRenamed ? title.bytes : value.data))
        }
      }
      for field in previous.keys.sorted() { open.clear(field) }
      open.set(place)
      if open[Field.created] == nil, index == 0, let first = record.firstChanged, first != time {
        open.set(Field.created, open: Timestamp(first).encoded)
      }
      copy = open.isChanged ? open.finish(at: time) : open.record
      // A version that only changed the item's folder stays one.
      if copy.versionCount <= index { copy.change([place], at: time) }
      previous = Dictionary(values.map { ($0.field, $0) }) { _, last in last }
    }
    return copy
  }

  /// Whether `copy` begins with the same versions. Its place, and what has come since, do not count.
  func isHeld(
    by copy: Transcript, sameBytes: (_ original: StoredFile, _ copy: StoredFile) throws -> Bool
  ) throws -> Bool {
    func contents(of open: OpenRecord) -> [Value] {
      open.record.values.filter { !Field.placing.contains($0.field) && $0.field != Field.created }
        .sorted { $0.field < $1.field }
    }
    var compared: Set<[Identifier]> = []
    return try versions.count <= copy.versions.count
      && zip(versions, copy.versions).allSatisfy { own, other in
        try contents(of: own.open).elementsEqual(contents(of: other.open)) { a, b in
          guard (a.field, a.form) == (b.field, b.form) else { return false }
          guard a.form == .file else {
            return try own.open.plaintext(of: a) == other.open.plaintext(of: b)
          }
          let (first, second) = (try own.open.file(in: a), try other.open.file(in: b))
          return try first.date == second.date
            && (!compared.insert([first.stream.id, second.stream.id]).inserted
              || sameBytes(first, second))
        }
      }
  }
}
