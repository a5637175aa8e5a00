import CofferCrypto
import CofferModel
import CofferSystem

/// By itself a record is encoded with its chapters after it. As a row, or in an envelope, it only names them.
extension Record: BinaryCoded {
  package init(from reader: inout ByteReader) throws {
    try self.init(from: &reader) { _ in throw Malformed() }
  }

  /// - Parameter find: Gives the chapters that it only names.
  init(row bytes: ArraySlice<UInt8>, find: Chapter.Lookup) throws {
    var reader = ByteReader(bytes)
    try self.init(from: &reader, find: find)
    guard reader.isAtEnd else { throw Malformed() }
  }

  private init(from reader: inout ByteReader, find: Chapter.Lookup) throws {
    self.init(id: try Identifier(from: &reader), type: ItemType(rawValue: try reader.text()))
    var recent: [Edit] = try reader.list()
    if recent.first?.kind == .erased { recent.removeAll { $0.kind == .erased } }
    streams = try reader.list()
    // A record is always stored with its length, and ends where all that follows is empty.
    if !reader.isAtEnd { notes = try reader.list() }
    if !reader.isAtEnd { (envelopes, overruled) = (try reader.list(), try reader.list()) }
    if !reader.isAtEnd { digests = try reader.list() }
    let chapters = reader.isAtEnd ? [] : try readChapters(from: &reader, find: find)
    history = try History(chapters: chapters, recent: recent)
  }

  /// Gives the envelopes theirs, and returns those of the open edits.
  private mutating func readChapters(from reader: inout ByteReader, find: Chapter.Lookup) throws
    -> [Chapter]
  {
    let named: [[Identifier]] = try reader.list()
    let enclosed = try reader.list { try Chapter(row: $0.blob()) }.compactMap(\.self)
    guard named.count == envelopes.count + 1 else { throw Malformed() }
    let own = Dictionary(enclosed.map { ($0.id, $0) }) { first, _ in first }
    let found = try named.map { try $0.compactMap { try own[$0] ?? find($0) } }
    guard found.joined().allSatisfy({ [id] in $0.owner == id }) else { throw Malformed() }
    // An envelope that lacked some of its edits would still claim them, and so displace a whole one.
    envelopes = envelopes.indices.filter { found[$0 + 1].count == named[$0 + 1].count }.map {
      var envelope = envelopes[$0]
      envelope.chapters = found[$0 + 1]
      return envelope
    }
    return found[0]
  }

  package func write(to writer: inout ByteWriter) { write(to: &writer, enclosing: true) }

  var row: [UInt8] { ByteWriter.encode(capacity: 256) { write(to: &$0, enclosing: false) } }

  private func write(to writer: inout ByteWriter, enclosing: Bool) {
    let chapters = chapters
    let hasDigests = !digests.isEmpty || !chapters.isEmpty
    let hasEnvelopes = !envelopes.isEmpty || !overruled.isEmpty || hasDigests
    writer.value(id)
    writer.text(type.rawValue)
    writer.list(history.recent)
    writer.list(streams)
    if !notes.isEmpty || hasEnvelopes { writer.list(notes) }
    if hasEnvelopes { writer.values(envelopes, overruled) }
    if hasDigests { writer.list(digests) }
    guard !chapters.isEmpty else { return }
    writer.list([history.chapters] + envelopes.map(\.chapters)) { $0.list($1.map(\.id)) }
    writer.list(enclosing ? chapters : []) { $0.blob($1.bytes) }
  }
}
