import CofferSystem

/// A title or a field's name. It is bytes: a file's name need not be UTF-8, and `String` would
/// take two names that differ only in how an accent is encoded for one.
package struct Name: Hashable, Comparable, Sendable, BinaryCoded, ExpressibleByStringLiteral {
  package let bytes: ArraySlice<UInt8>

  package init(_ bytes: ArraySlice<UInt8>) { self.bytes = bytes }
  package init(_ bytes: [UInt8]) { self.bytes = bytes[...] }
  package init(_ text: String) { self.init(Array(text.utf8)) }
  package init(stringLiteral text: String) { self.init(text) }

  package init(from reader: inout ByteReader) throws { bytes = try reader.blob() }
  package func write(to writer: inout ByteWriter) { writer.blob(bytes) }

  /// The name as text, with U+FFFD for bytes that are not UTF-8.
  package var text: String { String(decoding: bytes, as: UTF8.self) }

  package static func == (a: Self, b: Self) -> Bool {
    a.bytes.count == b.bytes.count && a.bytes.compare(b.bytes) == 0
  }

  package static func < (a: Self, b: Self) -> Bool { a.bytes.compare(b.bytes) < 0 }

  package func hash(into hasher: inout Hasher) { bytes.feed(&hasher) }
}
