import CofferBlocks
import CofferCrypto
import CofferModel
import CofferSystem

/// What one store keeps about one remote. It is never synced, and enters no archive.
package struct Remote: Equatable, Sendable {
  package let target: Name
  /// Whether the agent syncs with it unasked.
  package var isAutomatic = false
  package private(set) var header: Header
  /// The headers that it had under earlier keys, until they have been removed there.
  package var formerHeaders: [Header] = []
  /// The remote's Secret Key, and the master key of the password there, so that its slots can be
  /// written without asking.
  private var keys: Sealed
  package var view = RemoteView()

  package init(_ target: Name, ticket: Ticket, keyring: Keyring) throws {
    self.target = target
    header = ticket.keyed.header
    keys = try Self.wrap(ticket, in: keyring)
  }

  package func ticket(in keyring: Keyring) throws -> Ticket {
    let kek = try keyring.key(of: keys.epoch).catalog
    var reader = ByteReader(keys.bytes[...])
    let secret = try kek.unwrapStoreSecret(
      Array(reader.blob()), in: Self.context("remote-secret-v1", keyring))
    return Ticket(
      keyed: KeyedHeader(header: header, secret: secret), purpose: .password,
      master: try kek.unwrap(Array(reader.blob()), in: Self.context("remote-master-v1", keyring)))
  }

  package mutating func setTicket(_ ticket: Ticket, in keyring: Keyring) throws {
    keys = try Self.wrap(ticket, in: keyring)
    // Of a run of changes that have not reached it, it is the first whose header is there.
    formerHeaders = Array((formerHeaders + [header]).filter { $0 != ticket.keyed.header }.prefix(4))
    header = ticket.keyed.header
    view.sketch = nil
  }

  private static func wrap(_ ticket: Ticket, in keyring: Keyring) throws -> Sealed {
    let kek = try keyring.key(of: keyring.epoch).catalog
    let bytes = ByteWriter.encode {
      $0.blob(kek.wrap(ticket.keyed.secret, in: context("remote-secret-v1", keyring)))
      $0.blob(kek.wrap(ticket.master, in: context("remote-master-v1", keyring)))
    }
    return Sealed(epoch: keyring.epoch, bytes: bytes)
  }

  private static func context(_ label: String, _ keyring: Keyring) -> Context {
    Context(label, keyring.vault.encoded)
  }
}

/// How a remote stood when the last sync ended. It spares downloads, and shows a rollback.
package struct RemoteView: Equatable, Sendable {
  /// A root of the remote that has been read.
  package struct Head: Equatable, Sendable {
    package let copies: [BlockName]
    package let generation: Int
    package let digest: Identifier
    package let slots: [Slot]
    package let wanted: [BlockName]
    /// False if it is of an older epoch, and so waits for its device, or for a person to take it.
    package let isMerged: Bool
  }

  /// Blocks that nothing has referred to since some time, each by the start of its name.
  package struct Idle: Equatable, Sendable {
    package let since: Instant
    package let blocks: [UInt64]

    package init(since: Instant, blocks: [UInt64]) { (self.since, self.blocks) = (since, blocks) }
  }

  package var heads: [Head] = []
  /// The last roots and slots that were retired, newest first.
  package var retired: [BlockName] = []
  /// How many of the blocks in use the remote held.
  package var held = 0
  /// The latest of the notes on its unused blocks.
  package var idle: [Idle] = []
  /// Of the blocks that its one root names. Nil unless the last sync left all in order, and then the
  /// next lists the remote.
  package var sketch: BlockSketch?
  /// When it last had its daily listing, at which some of its blocks are read back.
  package var checked = Instant(seconds: 0)
  /// When a sync last ended well. It may be up to an hour early, since noting it takes a commit.
  package var synced: Instant?
  /// What this device had last said of itself in a root that it wrote there.
  package var announced: Peer?
  /// Whether the next sync is to clear away the beacons of keys that were made without this one.
  package var isToBeTakenBack = false
}

extension RemoteView.Head {
  package init(_ root: Root, epoch: Identifier, isMerged: Bool) {
    self.init(
      copies: root.copies, generation: root.generation, digest: root.digest(in: epoch),
      slots: root.slots, wanted: root.wanted, isMerged: isMerged)
  }
}

extension RemoteView.Idle: BinaryCoded {
  package init(from reader: inout ByteReader) throws {
    self.init(since: try reader.time(), blocks: try reader.list { try $0.word() })
  }

  package func write(to writer: inout ByteWriter) {
    writer.time(since)
    writer.list(blocks) { $0.word($1) }
  }
}

extension Remote {
  init(from reader: inout ByteReader, isFormat1: Bool) throws {
    (target, isAutomatic) = (try reader.value(), try reader.flag())
    (header, keys) = (try reader.value(), try reader.value())
    view.heads = try reader.list {
      RemoteView.Head(
        copies: try $0.list(), generation: try $0.number(), digest: try $0.value(),
        slots: try $0.list(), wanted: try $0.list(), isMerged: try $0.flag())
    }
    (view.retired, view.held) = (try reader.list(), try reader.number())
    view.idle = try reader.list()
    guard !isFormat1 else { return }
    (view.checked, view.synced) = (try reader.time(), try Instant?(from: &reader))
    (view.announced, view.isToBeTakenBack) = (try Peer?(from: &reader), try reader.flag())
    (formerHeaders, view.sketch) = (try reader.list(), try BlockSketch?(from: &reader))
  }

  func write(to writer: inout ByteWriter) {
    writer.values(target, isAutomatic, header, keys)
    writer.list(view.heads) {
      $0.list($1.copies)
      $0.number($1.generation)
      $0.values($1.digest, $1.slots, $1.wanted, $1.isMerged)
    }
    writer.list(view.retired)
    writer.number(view.held)
    writer.list(view.idle)
    writer.values(view.checked, view.synced, view.announced, view.isToBeTakenBack, formerHeaders)
    writer.value(view.sketch)
  }
}
