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
        visit(field, try reader.choice(), try reader.blob())
      }
    }
    let streams = try reader.count()
    for _ in 0..<streams { _ = try StoredStream(from: &reader) }
    hasStreams = streams > 0
    guard reader.isAtEnd else { return nil }
  }
}
