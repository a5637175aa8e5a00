import CofferCatalog
import CofferCrypto
import CofferExchange
import CofferLedger
import CofferSystem

/// How far a round waits for the other devices of the vault. Only the person can give one up, since no
/// clock tells a lost device from one that is away.
package enum Patience: Codable, Sendable {
  case waits
  /// What they have written becomes this device's edits. What they have taken out stays out.
  case takesIn
  /// That goes into the file again, too.
  case putsBack
}

/// One node's wait, as the store remembers it.
struct Wait: Equatable {
  /// By this device's clock.
  let since: Instant
  /// Those that an entry was written from, and that have not arrived.
  let edits: [Identifier]
  /// Whether another device has taken it out, which a later file may no longer say.
  let isKeptOut: Bool
}

extension Wait: BinaryCoded {
  init(from reader: inout ByteReader) throws {
    self.init(since: try reader.time(), edits: try reader.list(), isKeptOut: try reader.flag())
  }

  func write(to writer: inout ByteWriter) { writer.values(since, edits, isKeptOut) }
}

/// The nodes that another device of the vault has written or taken out, for a reason that a sync has yet
/// to bring. To take an entry from the file would make a second edit of it, which a purge there has not
/// seen. To write one again would share what may be locked by now.
struct Waiting {
  private(set) var written: Set<Identifier> = []
  private(set) var keptOut: Set<Identifier> = []
  /// Whether the vault is known to be on another device.
  let hasOthers: Bool
  /// For each entry that was written, the edits that it waits for.
  private var awaited: [Identifier: [Identifier]] = [:]
  private let patience: Patience
  /// As the last round left them.
  private let former: [Identifier: Wait]

  init(at mirror: Mirror, in snapshot: Snapshot, _ patience: Patience) throws {
    (self.patience, former) = (patience, mirror.waiting)
    hasOthers =
      try !snapshot.shared.remotes.isEmpty || !mirror.waiting.isEmpty
      || snapshot.shared.shares.count { $0.database == mirror.share.database } > 1
  }

  var formerlyKeptOut: Set<Identifier> { Set(former.filter(\.value.isKeptOut).keys) }

  func hasWaited(_ uuid: Identifier) -> Bool { former[uuid]?.edits.isEmpty == false }

  func holds(_ uuid: Identifier) -> Bool { written.contains(uuid) || keptOut.contains(uuid) }

  func waits(at now: Instant) -> [Identifier: Wait] {
    Dictionary(
      uniqueKeysWithValues: written.union(keptOut).map { uuid in
        let since = former[uuid]?.since ?? now
        return (
          uuid, Wait(since: since, edits: awaited[uuid] ?? [], isKeptOut: keptOut.contains(uuid))
        )
      })
  }

  /// How many entries waited for edits that have not arrived, and are gone or no longer hold what those did.
  func countVanished(
    from file: KeePassDocument, but untaken: Set<Identifier>, _ ids: MirrorIDs, _ snapshot: Snapshot
  ) throws -> Int {
    let accounted = ids.withdrawn(from: file).union(untaken)
    return try former.count { uuid, wait in
      guard !accounted.contains(uuid) else { return false }
      let known = try ids.record(of: uuid, in: snapshot)?.knownEdits ?? []
      return !wait.edits.allSatisfy { known.contains($0) || ids.givenUp.contains($0) }
    }
  }

  /// Returns whether the node waits.
  mutating func hold(_ node: KeePassNode, _ edits: @autoclosure () throws -> EditIDs) rethrows
    -> Bool
  {
    guard hasOthers, patience == .waits, case let missing = try edits().awaited,
      written.contains(node.parent) || !missing.isEmpty
    else { return false }
    written.insert(node.uuid)
    if !node.isGroup { awaited[node.uuid, default: []] += missing }
    return true
  }

  /// For an item that is live here, and in the mirror's scope.
  mutating func hold(withdrawn uuid: Identifier, of record: Record, base: Base?) {
    // If an edit has beaten a purge, that was the reason. Any other takes the item out of the scope.
    let isExplained = record.edits.contains {
      $0.isErasing && base?.stamp?.edits.contains($0.id) != true
    }
    if patience != .putsBack, !isExplained { keptOut.insert(uuid) }
  }
}
