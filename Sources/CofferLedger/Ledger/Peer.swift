import CofferCrypto
import CofferModel
import CofferSystem

/// What a device has last said of itself. Roots carry these beside the records, so that they have no
/// history to grow, and a new one is no change that other devices must send on.
package struct Peer: Equatable, Sendable, BinaryCoded {
  package static let nameLimit = 64
  /// Beyond this many, the one that was seen longest ago is forgotten.
  private static let limit = 32

  package let id: DeviceID
  /// Counts what it has said, so that a wrong clock does not make one word the last.
  package var serial = 0
  package var name: Name
  package var seen: Instant
  /// That of the key which it had.
  package var epoch: Identifier

  package init(_ id: DeviceID, name: Name, seen: Instant, epoch: Identifier) {
    (self.id, self.name, self.seen, self.epoch) = (id, name, seen, epoch)
  }

  package init(from reader: inout ByteReader) throws {
    (id, serial, name) = (try reader.value(), try reader.number(), try reader.value())
    (seen, epoch) = (try reader.time(), try reader.value())
    guard name.bytes.count <= Self.nameLimit, serial < 1 << 48 else { throw Malformed() }
  }

  package func write(to writer: inout ByteWriter) {
    writer.value(id)
    writer.number(serial)
    writer.values(name, seen, epoch)
  }

  /// The latest of each device, in the order of their ids.
  static func merged(_ peers: [Peer]) -> [Peer] {
    let latest = Dictionary(peers.map { ($0.id, $0) }) {
      ($0.serial, $0.seen) < ($1.serial, $1.seen) ? $1 : $0
    }
    return latest.values.sorted { ($0.seen, $0.id) > ($1.seen, $1.id) }.prefix(limit)
      .sorted { $0.id < $1.id }
  }
}

/// Which of the vault's devices this store is on.
extension DeviceID: StoreState {
  package static let label = "device"
}

extension Ledger {
  /// Nil until the vault has had a remote in this store.
  package var ownDevice: DeviceID? { try? state(DeviceID.self) }

  /// What people call a device. Two of one name are told apart by their ids.
  package func name(of device: DeviceID?) -> String? {
    guard let peer = peers.first(where: { $0.id == device }) else { return nil }
    let name = peer.name.bytes.printable
    return peers.count { $0.name == peer.name } > 1 ? "\(name) (\(peer.id))" : name
  }

  package mutating func hear(of new: [Peer]) {
    let all = Peer.merged(peers + new)
    if all != peers { (peers, isChanged) = (all, true) }
  }
}
