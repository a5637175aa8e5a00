import CofferBlocks
import CofferCrypto
import CofferMedia
import CofferModel
import CofferSystem

/// A file's content, with the key that opens it.
package struct StoredFile {
  package let stream: StoredStream
  package let key: Key<Role.Content>
  /// The modification time that the file had.
  package var date: Instant
  /// If it is known to be a picture or a film. The thumbnail is sealed under the same key.
  package var facts: MediaFacts?
  package var thumbnail: StoredStream?

  package init(stream: StoredStream, key: Key<Role.Content>, date: Instant) {
    (self.stream, self.key, self.date) = (stream, key, date)
  }

  package var blocks: [BlockName] { stream.blocks + (thumbnail?.blocks ?? []) }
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
    guard let stream = streams.first(where: { $0.id == reference.stream }) else {
      throw Malformed()
    }
    return (reference, stream)
  }
}
