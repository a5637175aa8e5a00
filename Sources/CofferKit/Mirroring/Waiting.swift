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

/// The nodes that another device of the vault has written or taken out, for a reason that a sync has yet
/// to bring. To take an entry from the file would make a second edit of it, which a purge there has not
/// seen. To write one again would share what may be locked by now.
struct Waiting {
  private(set) var uuids: Set<Identifier> = []
  /// The records of those that were taken out.
  private(set) var withdrawn: [Identifier] = []
  /// Whether the vault is known to be on another device.
  let hasOthers: Bool
  private let patience: Patience

  init(at mirror: Mirror, in snapshot: Snapshot, _ patience: Patience) throws {
    self.patience = patience
    hasOthers =
      try !snapshot.shared.remotes.isEmpty || !mirror.waiting.isEmpty
      || snapshot.shared.shares.count { $0.database == mirror.share.database } > 1
  }

  /// Returns whether the node waits.
  mutating func hold(_ node: KeePassNode, _ edits: @autoclosure () throws -> EditIDs) rethrows
    -> Bool
  {
    guard hasOthers, patience == .waits, try uuids.contains(node.parent) || edits().isAhead else {
      return false
    }
    uuids.insert(node.uuid)
    return true
  }

  /// For an item that is live here, and in the mirror's scope.
  mutating func hold(withdrawn uuid: Identifier, of record: Record, base: Base?) {
    // If an edit has beaten a purge, that was the reason. Any other takes the item out of the scope.
    let isExplained = record.edits.contains {
      $0.isErasing && base?.stamp?.edits.contains($0.id) != true
    }
    guard patience != .putsBack, !isExplained, uuids.insert(uuid).inserted else { return }
    withdrawn.append(record.id)
  }
}
