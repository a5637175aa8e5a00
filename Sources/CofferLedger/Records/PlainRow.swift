import CofferBlocks
import CofferCrypto
import CofferModel
import CofferSystem

/// A look through the row of a record that has nothing but changes and streams, as most have. It
/// checks what decoding does, and builds no ``Record``, which is most of the time that an unlock takes.
struct PlainRow {
  let id: Identifier
  let type: ItemType
  let editCount: Int
  let hasStreams: Bool

  /// Nil if the record has anything else. By then `visit` may have seen some of its values.
  @inline(__always)
  init?(
    _ bytes: ArraySlice<UInt8>,
    visit: (_ field: ArraySlice<UInt8>, Value.Form, _ data: ArraySlice<UInt8>) -> Void
  ) throws {
    var reader = ByteReader(bytes)
    (id, type) = (try Identifier(from: &reader), ItemType(rawValue: try reader.text()))
    editCount = try reader.count()
    for _ in 0..<editCount {
      try reader.skip(16)
      guard try reader.byte() == Edit.Kind.change.rawValue else { return nil }
      _ = (try reader.number(), try reader.time())
      for _ in 0..<(try reader.count()) {
        let field = try reader.blob()
        let replaced = try reader.count()
        try reader.skip(16 * replaced)
        guard let form = Value.Form(rawValue: try reader.byte()) else { throw Malformed() }
        visit(field, form, try reader.blob())
      }
    }
    let streams = try reader.count()
    for _ in 0..<streams { _ = try StoredStream(from: &reader) }
    hasStreams = streams > 0
    guard reader.isAtEnd else { return nil }
  }
}

/// A live item, no folder, that lies in the open and has never been moved or renamed.
struct PlainItem {
  let row: PlainRow
  let title: Name
  let parent: Identifier

  private static let otherTypes: [ItemType] = [.folder, .envelope, .settings, .folderKey]

  /// Nil if the row is anything else, or is long enough to be that of a large file.
  init?(_ bytes: ArraySlice<UInt8>) throws {
    guard bytes.count < 2048 else { return nil }
    var (title, parent, count) = (ArraySlice<UInt8>?.none, ArraySlice<UInt8>?.none, 0)
    let row = try PlainRow(bytes) { field, form, data in
      if field.count == 5, Name(field) == Field.title {
        (title, count) = (form == .open ? data : nil, count + 1)
      } else if field.count == 6, Name(field) == Field.parent {
        (parent, count) = (form == .open ? data : nil, count + 1)
      }
    }
    guard let row, count == 2, let title, let parent,
      !Self.otherTypes.contains(where: { $0.rawValue == row.type.rawValue })
    else { return nil }
    var reader = ByteReader(parent)
    self.parent = parent.count == 16 ? try Identifier(from: &reader) : .zero
    (self.row, self.title) = (row, Name(title))
  }
}
