import CofferCrypto
import CofferSystem

/// A finished part of a long record, which is stored as a row of its own. It never changes, so an edit
/// does not write it again. It holds a run of edits, or another chapter sealed for an envelope.
package final class Chapter: Sendable, Equatable {
  /// Finds one by its id. Nil gives it up, with all that it held.
  typealias Lookup = (Identifier) throws -> Chapter?

  /// A record names a chapter that is not at hand.
  struct Missing: Error {}

  /// It follows the id, where no other row can have it: a number with a byte too many.
  private static let mark: [UInt8] = [0x80, 0]

  let id: Identifier
  let owner: Identifier
  /// The whole row.
  let bytes: ArraySlice<UInt8>
  let content: ArraySlice<UInt8>

  convenience init(_ content: [UInt8], of owner: Identifier) {
    let id = Identifier(derivedAs: "chapter-v1", from: owner.encoded + bulkSHA256(content))
    let bytes = id.encoded + Self.mark + owner.encoded + content
    self.init(id: id, owner: owner, bytes: bytes[...], content: bytes.suffix(content.count))
  }

  /// Nil if the row is something else.
  convenience init?(row bytes: ArraySlice<UInt8>) throws {
    var reader = ByteReader(bytes)
    let id = try Identifier(from: &reader)
    guard try reader.byte() == Self.mark[0], try reader.byte() == Self.mark[1] else { return nil }
    self.init(id: id, owner: try reader.value(), bytes: bytes, content: reader.rest)
  }

  private init(
    id: Identifier, owner: Identifier, bytes: ArraySlice<UInt8>, content: ArraySlice<UInt8>
  ) {
    (self.id, self.owner, self.bytes, self.content) = (id, owner, bytes, content)
  }

  package static func == (a: Chapter, b: Chapter) -> Bool { a.id == b.id }
}
