import CofferBlocks
import CofferCrypto
import CofferSystem

/// A root's note of one segment: a stream of rows, stored twice under a key of its own.
package struct Segment: Equatable, Sendable {
  package let stream: StoredStream
  let key: Sealed
}

extension Segment: BinaryCoded {
  package init(from reader: inout ByteReader) throws {
    self.init(stream: try reader.value(), key: try reader.value())
  }

  package func write(to writer: inout ByteWriter) { writer.values(stream, key) }
}

extension Segment {
  /// Writes `rows` as a new segment.
  init(_ rows: [ArraySlice<UInt8>], keyring: Keyring, packer: StreamPacker) throws {
    let key = Key<Role.Content>.random()
    let message = ByteWriter.encode { $0.list(rows) { $0.blob($1) } }
    let stream = try packer.packTwice(message, under: key)
    let wrapped = try keyring.key(of: keyring.epoch).catalog
      .wrap(key, in: Self.context(keyring, stream))
    self.init(stream: stream, key: Sealed(epoch: keyring.epoch, bytes: wrapped))
  }

  func rows(keyring: Keyring, reader: StreamReader) throws -> [ArraySlice<UInt8>] {
    let key: Key<Role.Content> = try keyring.key(of: key.epoch).catalog
      .unwrap(key.bytes, in: Self.context(keyring, stream))
    var message: [UInt8] = []
    message.reserveCapacity(min(stream.size, 16 << 20))
    try reader.read(stream, under: key) { message += $0 }
    var rows = ByteReader(message[...])
    return try rows.list { try $0.blob() }
  }

  private static func context(_ keyring: Keyring, _ stream: StoredStream) -> Context {
    Context("segment-key-v1", keyring.vault.encoded, stream.id.encoded)
  }
}
