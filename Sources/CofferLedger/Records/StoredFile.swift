import CofferBlocks
import CofferCrypto
import CofferMedia
import CofferModel
import CofferSystem

/// A file's content, with the key that opens it.
package struct StoredFile: Sendable {
  package let stream: StoredStream
  package let key: Key<Role.Content>
  /// The modification time that the file had.
  package var date: Instant
  /// Nil until it has been examined.
  package var findings: Findings?
  /// Its thumbnail and then its words, as far as it has either. It is sealed under the same key.
  package var derived: StoredStream?

  package init(stream: StoredStream, key: Key<Role.Content>, date: Instant) {
    (self.stream, self.key, self.date) = (stream, key, date)
  }

  /// If it is known to be a picture or a film.
  package var facts: MediaFacts? { findings?.facts }

  package var blocks: [BlockName] { stream.blocks + (derived?.blocks ?? []) }

  /// Where the thumbnail ends in the derived stream, and the words begin.
  package var thumbnailSize: Int { max(0, (derived?.size ?? 0) - (findings?.textSize ?? 0)) }
}

/// How a field names a file's content.
package struct FileReference {
  package let stream: Identifier
  package let date: Instant
  let key: Sealed
  /// How often the content has been encrypted anew.
  let generation: Int
}

extension FileReference: BinaryCoded {
  package init(from reader: inout ByteReader) throws {
    self.init(
      stream: try reader.value(), date: try reader.time(), key: try reader.value(),
      generation: reader.isAtEnd ? 0 : try reader.number())
    guard generation < 1 << 48 else { throw Malformed() }
  }

  package func write(to writer: inout ByteWriter) {
    writer.value(stream)
    writer.time(date)
    writer.value(key)
    if generation > 0 { writer.number(generation) }
  }
}

extension Record {
  /// What a file value names, as far as that can be told without a key.
  package func file(in value: Value) throws -> (reference: FileReference, stream: StoredStream) {
    guard value.form == .file else { throw Malformed() }
    let reference = try FileReference(decoding: value.data)
    guard let stream = stream(reference.stream) else { throw Malformed() }
    return (reference, stream)
  }

  func stream(_ id: Identifier) -> StoredStream? {
    streams[streams.count(before: id, by: \.id)...].first.flatMap { $0.id == id ? $0 : nil }
  }

  /// In place of any with its id.
  mutating func add(_ new: StoredStream) {
    let start = streams.count(before: new.id, by: \.id)
    streams.replaceSubrange(start..<start + (stream(new.id) == nil ? 0 : 1), with: [new])
  }
}

extension Array {
  /// How many elements have a lower id. They are in the order of their ids.
  func count(before wanted: Identifier, by id: (Element) -> Identifier) -> Int {
    var (low, high) = (0, count)
    while low < high {
      let middle = (low + high) / 2
      if id(self[middle]) < wanted { low = middle + 1 } else { high = middle }
    }
    return low
  }
}
