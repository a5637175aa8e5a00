import CofferSystem

/// What an item, a field, a tag, an attachment or a remote is called. It is bytes: a file's name need
/// not be UTF-8, and `String` would take two names that differ only in how an accent is encoded for one.
package struct Name: Hashable, Comparable, Sendable, Packed, ExpressibleByStringLiteral {
  private let string: ByteString

  package init(_ bytes: ArraySlice<UInt8>) { string = ByteString(bytes) }
  package init(_ bytes: [UInt8]) { string = ByteString(bytes) }
  package init(_ text: String) { string = ByteString(text) }
  package init(stringLiteral text: String) { self.init(text) }

  package init(from reader: inout ByteReader) throws { string = try ByteString(from: &reader) }
  package func write(to writer: inout ByteWriter) { string.write(to: &writer) }

  package var bytes: ArraySlice<UInt8> { string.bytes }

  /// The name as text, with U+FFFD for bytes that are not UTF-8.
  package var text: String { string.text }

  package static func < (a: Self, b: Self) -> Bool { a.string < b.string }
}

extension Name {
  /// What something is called when this name is taken: `Notes (2)`, `Lake (2).jpg`. The first keeps
  /// the name.
  ///
  /// - Parameter limit: The most bytes. The stem is cut to fit.
  package func numbered(_ number: Int, isFile: Bool, limit: Int) -> Name {
    let name = Array(bytes)
    let dot = isFile ? name.dropFirst().suffix(16).lastIndex(of: UInt8(ascii: ".")) : nil
    let stem = dot ?? name.count
    let ending = Array((number == 1 ? "" : " (\(number))").utf8) + name[stem...]
    var end = min(stem, limit - ending.count)
    // A cut falls between characters. Going back further than one could leave just `..`.
    for _ in 0..<3 where end < stem && name[end] & 0xc0 == 0x80 { end -= 1 }
    return Name(name[..<end] + ending)
  }
}
