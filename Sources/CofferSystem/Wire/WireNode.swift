/// One value of a message, between its bytes and its type.
final class WireNode {
  enum Content {
    case null
    /// A slice of the message or of the value, so that no secret is copied on the way.
    case bytes(ArraySlice<UInt8>)
    /// It is written as bytes.
    case packed(any BinaryCoded)
    case list
    case members
  }

  private enum Tag: UInt8 { case null, bytes, list, members }

  private static let depthLimit = 32

  var content = Content.null
  /// Those of a list have no names.
  var children: [(name: String, node: WireNode)] = []
  var isRead = false

  init() {}

  init(from reader: inout ByteReader, depth: Int) throws {
    guard depth < Self.depthLimit else { throw Malformed() }
    switch try reader.choice() as Tag {
    case .null: break
    case .bytes:
      guard let count = Int(exactly: try reader.word()) else { throw Malformed() }
      content = .bytes(try reader.raw(count))
    case .list:
      content = .list
      children = try reader.list { ("", try WireNode(from: &$0, depth: depth + 1)) }
    case .members:
      content = .members
      children = try reader.list { (try $0.text(), try WireNode(from: &$0, depth: depth + 1)) }
    }
  }

  var isWhollyRead: Bool { isRead && children.allSatisfy(\.node.isWhollyRead) }

  func write(to writer: inout ByteWriter) {
    switch content {
    case .null: writer.byte(Tag.null.rawValue)
    case .bytes(let bytes): Self.writeBytes(to: &writer) { $0.raw(bytes) }
    case .packed(let value): Self.writeBytes(to: &writer) { value.write(to: &$0) }
    case .list:
      writer.byte(Tag.list.rawValue)
      writer.list(children) { $1.node.write(to: &$0) }
    case .members:
      writer.byte(Tag.members.rawValue)
      writer.list(children) { writer, child in
        writer.text(child.name)
        child.node.write(to: &writer)
      }
    }
  }

  /// Their count goes before them, and is filled in once it is known.
  private static func writeBytes(to writer: inout ByteWriter, _ body: (inout ByteWriter) -> Void) {
    writer.byte(Tag.bytes.rawValue)
    writer.word(0)
    let start = writer.bytes.count
    body(&writer)
    writer.bytes.replaceSubrange(start - 8..<start, with: (writer.bytes.count - start).encoded)
  }
}
