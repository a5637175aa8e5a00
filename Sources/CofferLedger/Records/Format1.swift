import CofferCrypto
import CofferModel
import CofferSystem

/// Puts records of format 1 in today's form as they are read, from a store, a remote or an archive.
/// It needs no folder's key, and every device comes to the same result.
enum Format1 {
  /// An envelope was a record whose values were its bodies and the keys that they need.
  private static let body: Name = "body"
  private static let folderKey: Name = "folder-key"
  private static let fade: Name = "fade"
  /// A folder held the wraps of its key, and of those that it had had.
  private static let formerLock = Field.Family("former-lock/")

  static func isShape(of record: Record) -> Bool {
    (record.type == .envelope || record.type == .folder)
      && record.history.hasLatest
  }

  /// The records that take the place of those in format 1, and the keys that were in them.
  static func migrate(_ old: [Record]) throws -> [Record] {
    let sealed = try old.filter { $0.type == .envelope }.map(envelope)
    var contents: [Identifier?: [Identifier]] = [:]
    for envelope in sealed.flatMap(\.envelopes) {
      contents[envelope.seal.lock, default: []] += envelope.edits
    }
    let folders = old.filter { $0.type == .folder }
    return sealed + folders.map { folder($0, holding: contents) } + folders.flatMap(keys)
  }

  private static func envelope(_ old: Record) throws -> Record {
    let seal = Seal(
      lock: try old.identifier(folderKey), fade: try old[fade].map { try Fade(decoding: $0.data) })
    guard seal.lock != nil || seal.fade != nil else { throw Malformed() }
    var record = Record(
      id: old.id, type: .envelope, edits: old.edits.filter(\.isErasing), streams: old.streams)
    record.envelopes = old.heads(of: body).map { edit, value in
      Envelope(
        placement: old.id, seal: seal, level: 0,
        edits: ([edit] + ancestors(of: value, among: [body], in: old)).sorted(),
        streams: old.streams.map(\.id), hasConflict: false, body: value.data)
    }
    record.reduce()
    return record
  }

  /// A locked folder went to the trash without naming what it held, and stays there.
  private static func folder(_ old: Record, holding contents: [Identifier?: [Identifier]]) -> Record
  {
    var (record, edits) = (old, old.edits)
    for index in edits.indices {
      edits[index].values = edits[index].values.compactMap { value in
        guard formerLock.member(value.field) == nil else { return nil }
        guard value.form == .latest else { return value }
        let key = try? FolderWrap(decoding: value.data).key
        return Value(
          field: value.field, replaces: value.replaces, form: .open,
          data: ArraySlice(key?.encoded ?? []))
      }
    }
    record.edits = edits
    guard case .trashed(let deletion, _) = record.presence,
      let index = record.edits.firstIndex(where: { $0.id == deletion })
    else { return record }
    record.edits[index].saw = Set(
      record.edits[index].saw + record.locks.flatMap { contents[$0] ?? [] }
    ).sorted()
    return record
  }

  /// Each wrap keeps the id of its edit, and replaces all that it did, so that a password that was
  /// changed on one device does not come back from another.
  private static func keys(in folder: Record) -> [Record] {
    let fields = folder.fields.filter { $0 == Field.lock || formerLock.member($0) != nil }
    return folder.edits.flatMap { edit in
      edit.values.filter { $0.form == .latest }.compactMap { value -> Record? in
        guard let wrap = try? FolderWrap(decoding: value.data) else { return nil }
        let earlier = edit.values.filter { fields.contains($0.field) }.flatMap {
          ancestors(of: $0, among: fields, in: folder)
        }
        var wrapped = wrap.value
        wrapped.replaces = Set(earlier).sorted()
        let home = Value(field: Field.home, form: .open, data: folder.id.encoded[...])
        let change = Edit(
          id: edit.id, kind: .change, number: edit.number, time: edit.time, values: [wrapped, home])
        return Record(id: wrap.key, type: .folderKey, edits: [change])
      }
    }
  }

  /// The edits that a value replaces, and those that they replace in turn.
  private static func ancestors(of value: Value, among fields: [Name], in record: Record)
    -> [Identifier]
  {
    var found = Set(value.replaces)
    for edit in record.edits.reversed() where found.contains(edit.id) {
      found.formUnion(edit.values.filter { fields.contains($0.field) }.flatMap(\.replaces))
    }
    return Array(found)
  }
}
