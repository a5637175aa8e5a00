import CofferBlocks
import CofferCrypto
import CofferModel
import CofferSystem

/// One state of a ledger.
package struct Root: Sendable {
  /// One state of a table.
  struct Listing {
    var segments: [Segment] = []
    /// Each stands in place of the row of the same id in the segments. In the order of their ids,
    /// and then their chapters that are in no segment.
    var rows: [ArraySlice<UInt8>] = []
  }

  /// With this a root of format 2 begins. It is a number written with a byte too many, which a
  /// reader of format 1 refuses.
  private static let mark: [UInt8] = [0x82, 0]

  /// The names of both copies of this root.
  package let copies: [BlockName]
  /// One more than that of any root that it replaces.
  package var generation = 0
  /// The blocks that go once this root is durable: earlier roots, segments and slots.
  package var retired: [BlockName] = []
  package let slots: [Slot]
  /// The marks of the devices that keep a local ledger in this store.
  var devices: [Identifier] = []
  var remotes: [Remote] = []
  /// At a remote: blocks found altered or missing there, for a device that has them to send again.
  package var wanted: [BlockName] = []
  var peers: [Peer] = []
  var records: Listing
  var memos = Listing()

  package var segments: [Segment] { records.segments }

  /// Whether it has anything that only a store in which a device works has.
  package var isOfWorkingStore: Bool {
    !remotes.isEmpty || !devices.isEmpty || !memos.segments.isEmpty || !memos.rows.isEmpty
      || slots.contains { $0.purpose != .password && $0.purpose != .recovery }
  }

  /// Whether a sync has written it, or it was made for an archive of a vault that syncs.
  package var isOfRemote: Bool { !isOfWorkingStore && !peers.isEmpty }

  /// The same for two roots just if they hold the same records in the same way, in one epoch.
  package func digest(in epoch: Identifier) -> Identifier { records.digest(in: epoch) }

  package func message(for heap: Heap) throws -> [UInt8] {
    let message = encoded
    guard message.count <= heap.messageLimit else { throw CofferError.catalogFull }
    return message
  }
}

extension CofferError {
  static let catalogFull = CofferError(
    .invalid, "The catalog is full. Purge some items, or keep new ones in another store.")
}

extension Root: BinaryCoded {
  package init(from reader: inout ByteReader) throws {
    let isFormat1 = !reader.rest.starts(with: Self.mark)
    try reader.skip(isFormat1 ? 0 : Self.mark.count)
    self.init(
      copies: try reader.list(), generation: try reader.number(), retired: try reader.list(),
      slots: try reader.list(), devices: try reader.list(),
      remotes: try reader.list { try Remote(from: &$0, isFormat1: isFormat1) },
      wanted: try reader.list(), peers: isFormat1 ? [] : try reader.list(),
      records: try reader.value(),
      memos: isFormat1 ? Listing() : try reader.value())
    guard generation < 1 << 48 else { throw Malformed() }
  }

  package func write(to writer: inout ByteWriter) {
    writer.raw(Self.mark)
    writer.list(copies)
    writer.number(generation)
    writer.values(retired, slots, devices)
    writer.list(remotes) { $1.write(to: &$0) }
    writer.values(wanted, peers, records, memos)
  }
}

extension Root.Listing: BinaryCoded {
  init(from reader: inout ByteReader) throws {
    self.init(segments: try reader.list(), rows: try reader.list { try $0.blob() })
  }

  func write(to writer: inout ByteWriter) {
    writer.list(segments)
    writer.list(rows) { $0.blob($1) }
  }

  func digest(in epoch: Identifier) -> Identifier {
    let sorted = Self(segments: segments.sorted { $0.stream.id < $1.stream.id }, rows: rows)
    return Identifier(bytes: Array(sha256(epoch.encoded + sorted.encoded).prefix(16)))
  }
}
