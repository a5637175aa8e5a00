import CofferBlocks
import CofferCrypto
import CofferSystem

/// One state of a ledger: its segments, and the records that changed since they were written.
struct Root {
  /// The names of both copies of this root.
  var copies: [BlockName]
  /// The blocks that go once this root is durable: earlier roots, segments and slots.
  var retired: [BlockName]
  var slots: [Slot]
  /// The marks of the devices that keep a local ledger in this store.
  var devices: [Identifier]
  var segments: [Segment]
  /// Each stands in place of the record of the same id in the segments.
  var records: [ArraySlice<UInt8>]
}

/// A root's note of one segment: a stream of records, stored twice under a key of its own.
struct Segment: Equatable, Sendable {
  let stream: StoredStream
  let key: Sealed
}

extension Root: BinaryCoded {
  init(from reader: inout ByteReader) throws {
    self.init(
      copies: try reader.list(), retired: try reader.list(), slots: try reader.list(),
      devices: try reader.list(),
      segments: try reader.list(), records: try reader.list { try $0.blob() })
  }

  func write(to writer: inout ByteWriter) {
    writer.list(copies)
    writer.list(retired)
    writer.list(slots)
    writer.list(devices)
    writer.list(segments)
    writer.list(records) { $0.blob($1) }
  }
}

extension Segment: BinaryCoded {
  init(from reader: inout ByteReader) throws {
    self.init(stream: try reader.value(), key: try reader.value())
  }

  func write(to writer: inout ByteWriter) {
    writer.value(stream)
    writer.value(key)
  }
}

extension Segment {
  /// Writes `entries` as a new segment.
  init(_ entries: [Entry], keyring: Keyring, packer: StreamPacker) throws {
    let key = Key<Role.Content>.random()
    let message = ByteWriter.encode { $0.list(entries) { $0.blob($1.bytes) } }
    let stream = try packer.packTwice(message, under: key)
    let wrapped = try keyring.key(of: keyring.epoch).catalog
      .wrap(key, in: Self.context(keyring, stream))
    self.init(stream: stream, key: Sealed(epoch: keyring.epoch, bytes: wrapped))
  }

  func entries(keyring: Keyring, reader: StreamReader) throws -> [Entry] {
    let key: Key<Role.Content> = try keyring.key(of: key.epoch).catalog
      .unwrap(key.bytes, in: Self.context(keyring, stream))
    var message: [UInt8] = []
    try reader.read(stream, under: key) { message += $0 }
    var records = ByteReader(message[...])
    return try records.list { try Entry(decoding: $0.blob()) }
  }

  private static func context(_ keyring: Keyring, _ stream: StoredStream) -> Context {
    Context("segment-key-v1", keyring.vault.encoded, stream.id.encoded)
  }
}
