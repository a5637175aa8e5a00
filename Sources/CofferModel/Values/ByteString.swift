import CofferSystem

/// Bytes that can be a key, be sorted and be encoded. It compares and hashes them all at once, where
/// an array takes them one by one, and so not in constant time.
package struct ByteString: Hashable, Comparable, Sendable, Packed, ExpressibleByStringLiteral {
  package let bytes: ArraySlice<UInt8>

  package init(_ bytes: ArraySlice<UInt8>) { self.bytes = bytes }
  package init(_ bytes: [UInt8]) { self.bytes = bytes[...] }
  package init(_ text: String) { self.init(Array(text.utf8)) }
  package init(stringLiteral text: String) { self.init(text) }

  package init(from reader: inout ByteReader) throws { bytes = try reader.blob() }
  package func write(to writer: inout ByteWriter) { writer.blob(bytes) }

  /// The bytes as text, with U+FFFD for any that are not UTF-8.
  package var text: String { String(decoding: bytes, as: UTF8.self) }

  package static func == (a: Self, b: Self) -> Bool {
    a.bytes.count == b.bytes.count && a.bytes.compare(b.bytes) == 0
  }

  package static func < (a: Self, b: Self) -> Bool { a.bytes.compare(b.bytes) < 0 }

  package func hash(into hasher: inout Hasher) { bytes.feed(&hasher) }
}
