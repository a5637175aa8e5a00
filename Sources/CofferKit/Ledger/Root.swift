import CofferBlocks
import CofferCrypto
import CofferSystem

/// One state of a ledger: its segments, and the records that changed since they were written.
struct Root {
  /// The names of both copies of this root.
  var copies: [BlockName]
  /// One more than that of any root that it replaces.
  var generation: Int
  /// The blocks that go once this root is durable: earlier roots, segments and slots.
  var retired: [BlockName]
  var slots: [Slot]
  /// The marks of the devices that keep a local ledger in this store.
  var devices: [Identifier]
  var remotes: [Remote]
  /// At a remote: blocks found altered or missing there, for a device that has them to send again.
  var wanted: [BlockName] = []
  var segments: [Segment]
  /// Each stands in place of the record of the same id in the segments. In the order of their ids.
  var records: [ArraySlice<UInt8>]

  /// The same for two roots just if they hold the same records in the same way, in one epoch.
  func digest(in epoch: Identifier) -> Identifier {
    let bytes = ByteWriter.encode {
      $0.values(epoch, segments.sorted { $0.stream.id < $1.stream.id })
      $0.list(records) { $0.blob($1) }
    }
    return Identifier(bytes: Array(sha256(bytes).prefix(16)))
  }

  /// For a remote or an archive: without all that is this store's alone.
  func exported(as copies: [Block], slots: [Slot]) -> Root {
    Root(
      copies: copies.map(\.name), generation: 0, retired: [], slots: slots, devices: [],
      remotes: [], segments: segments, records: records)
  }

  func message(for heap: Heap) throws -> [UInt8] {
    let message = encoded
    guard message.count <= heap.messageLimit else { throw CofferError.catalogFull }
    return message
  }
}

extension CofferError {
  static let catalogFull = CofferError(
    .invalid, "The catalog is full. Purge some items, or keep new ones in another store.")
}

/// A root's note of one segment: a stream of records, stored twice under a key of its own.
struct Segment: Equatable, Sendable {
  let stream: StoredStream
  let key: Sealed
}

extension Root: BinaryCoded {
  init(from reader: inout ByteReader) throws {
    self.init(
      copies: try reader.list(), generation: try reader.number(), retired: try reader.list(),
      slots: try reader.list(), devices: try reader.list(), remotes: try reader.list(),
      wanted: try reader.list(), segments: try reader.list(),
      records: try reader.list { try $0.blob() })
    guard generation < 1 << 48 else { throw Malformed() }
  }

  func write(to writer: inout ByteWriter) {
    writer.list(copies)
    writer.number(generation)
    writer.values(retired, slots, devices, remotes, wanted, segments)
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
