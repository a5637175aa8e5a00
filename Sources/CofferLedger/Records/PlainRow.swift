import CofferBlocks
import CofferCrypto
import CofferMedia
import CofferModel
import CofferSystem

/// A look through the row of a record that has nothing but changes, streams and notes without facts, as
/// most have. It checks what decoding does, and builds no ``Record``, which is most of the time that an
/// unlock takes.
struct PlainRow {
  let id: Identifier
  let type: ItemType
  let editCount: Int
  let hasStreams: Bool

  /// Nil if the record has anything else. By then `visit` may have seen some of its values.
  ///
  /// - Parameter visit: Is told where each value's field and data lie in `bytes`.
  @inline(__always)
  init?(
    _ bytes: ArraySlice<UInt8>, visit: (_ field: Range<Int>, Value.Form, _ data: Range<Int>) -> Void
  ) throws {
    var reader = ByteReader(bytes)
    (id, type) = (try Identifier(from: &reader), ItemType(rawValue: try reader.text()))
    editCount = try reader.count()
    for _ in 0..<editCount {
      try reader.skip(16)
      guard try reader.byte() == Edit.Kind.change.rawValue else { return nil }
      _ = (try reader.number(), try reader.time())
      for _ in 0..<(try reader.count()) {
        let field = try reader.blobRange()
        let replaced = try reader.count()
        try reader.skip(16 * replaced)
        guard let form = Value.Form(rawValue: try reader.byte()) else { throw Malformed() }
        visit(field, form, try reader.blobRange())
      }
    }
    let streams = try reader.count()
    for _ in 0..<streams { _ = try StoredStream(from: &reader) }
    hasStreams = streams > 0
    for _ in 0..<(reader.isAtEnd ? 0 : try reader.count()) {
      if Findings.hasFacts(encoded: try MediaNote(from: &reader).encodedFindings) { return nil }
    }
    guard reader.isAtEnd else { return nil }
  }
}

/// A live item, no folder, that lies in the open and has never been moved or renamed.
struct PlainItem {
  let row: PlainRow
  let title: Name
  let parent: Identifier

  /// Nil if the row is anything else, or is long enough to be that of a large file.
  init?(_ bytes: ArraySlice<UInt8>) throws {
    guard bytes.count < 2048 else { return nil }
    var (title, parent, count) = (Range<Int>?.none, Range<Int>?.none, 0)
    let row = try PlainRow(bytes) { field, form, data in
      if bytes.spells("title", in: field) {
        (title, count) = (form == .open ? data : nil, count + 1)
      } else if bytes.spells("parent", in: field) {
        (parent, count) = (form == .open ? data : nil, count + 1)
      }
    }
    guard let row, count == 2, let title, let parent else { return nil }
    switch row.type {
    case .folder, .envelope, .settings, .folderKey: return nil
    default: break
    }
    var reader = ByteReader(bytes[parent])
    self.parent = parent.count == 16 ? try Identifier(from: &reader) : .zero
    (self.row, self.title) = (row, Name(bytes[title]))
  }
}

extension ArraySlice<UInt8> {
  /// Comparing with a shared ``Name`` would have the cores contend for its count of references.
  @inline(__always)
  fileprivate func spells(_ text: String, in range: Range<Int>) -> Bool {
    range.count == text.utf8.count && zip(range, text.utf8).allSatisfy { self[$0] == $1 }
  }
}
