import CofferBlocks
import CofferLedger
import CofferModel

/// A look at a remote that takes a few requests at any size: its top, with the markers of its roots,
/// and a few blocks by name. Any other block counts as there only while the one root in force names it.
///
/// That holds because a root is written after its blocks, and whoever removes blocks writes a root
/// that a concurrent one cannot have replaced. Two roots, like all else that is unusual, take a listing.
struct Glance {
  let replica: Replica
  private let remote: Remote
  private let files: any RemoteFiles
  private let head: RemoteView.Head
  private let sketch: BlockSketch
  private let ledger: Ledger
  /// Those that must be there, whichever root is.
  private let landmarks: [BlockName]
  /// Those that must be there while the head is marked.
  private let copies: [BlockName]

  /// Nil if the last sync has not left all in order, or the remote cannot be asked for single blocks.
  init?(at remote: Remote, _ files: any RemoteFiles, from ledger: Ledger, of vault: LocalVault)
    throws
  {
    let storage = ledger.storage
    guard let (head, sketch) = remote.soundState(in: storage) else { return nil }
    (self.remote, self.head, self.sketch, self.ledger) = (remote, head, sketch, ledger)
    self.files = files
    if head.digest == ledger.digest {
      // With nothing to send there are requests to spare.
      landmarks = Array(head.passwordSlots.prefix(2)) + storage.signs.own.prefix(1)
      copies = head.copies
    } else {
      // Format 1 leaves no sign, but its change of key removes the slots.
      landmarks = storage.keyring.isOfFormat1 ? Array(head.passwordSlots.prefix(1)) : []
      copies = Array(head.copies.prefix(1))
    }
    replica = try vault.replica(atTopOf: files)
    guard try replica.look(for: [storage.signs.stop] + landmarks + copies, at: files) else {
      return nil
    }
  }

  /// Whether the remote is as this device left it, but for one newer root at most.
  var isOrdinary: Bool {
    let storage = ledger.storage
    return replica.lists(remote.header) && !replica.markers.isEmpty && newRoots.count <= 1
      && newRoots.allSatisfy { storage.isOfPresentKey(root: $0) }
      && (landmarks + (isHeadMarked ? copies : [])).allSatisfy {
        replica.holds($0, storage.heap.geometry)
      }
  }

  /// Whether the remote has just the root that this device knows, and that has just these records.
  func isInStep(with ledger: Ledger) -> Bool { newRoots.isEmpty && head.digest == ledger.digest }

  /// Has the replica hold the marked roots, with all that the known one names unless there is a
  /// newer. That one speaks for itself when it is read.
  ///
  /// - Returns: False if the ledger has come too far from the known root to tell what that names.
  func presumeBlocks() throws -> Bool {
    let geometry = ledger.storage.heap.geometry
    replica.presume(
      newRoots + (isHeadMarked ? head.copies : []) + head.slots.flatMap(\.copies)
        + ledger.storage.signs.own, geometry)
    guard newRoots.isEmpty else { return true }
    let inUse = try ledger.blocksInUse()
    guard let added = sketch.difference(to: inUse)?.added else { return false }
    replica.presume(inUse.filter { !added.contains($0.prefix) }, geometry)
    return true
  }

  /// Whether what has been read is one root that has taken the known one's place, and misses nothing.
  ///
  /// - Parameter ledgers: That of the new root, if there is one.
  func accepts(_ roots: RemoteRoots, _ ledgers: [Ledger]) throws -> Bool {
    try roots.isComplete && roots.warnings.isEmpty && roots.fresh.count == newRoots.count
      && roots.heads.count == 1
      && roots.heads.allSatisfy { $0.wanted.isEmpty && $0.slots == head.slots }
      && ledgers.allSatisfy(hasAdditions)
  }

  /// Looks for the blocks that a new root adds and that will not be fetched. This device may have
  /// removed them there, and a file-sync tool may not yet have told the root's writer.
  private func hasAdditions(of new: Ledger) throws -> Bool {
    let (named, heap) = (try new.blocksInUse(), ledger.storage.heap)
    guard let added = sketch.difference(to: named)?.added else { return false }
    let own = try named.filter { try added.contains($0.prefix) && heap.contains($0) }
    for name in own { replica.files[name] = nil }
    return try replica.look(for: own.sorted(), at: files)
      && own.allSatisfy { replica.holds($0, heap.geometry) }
  }

  private var newRoots: [BlockName] { replica.markers.keys.filter { !head.copies.contains($0) } }

  private var isHeadMarked: Bool { replica.isMarked(head.copies) }
}

extension Remote {
  /// Its one root and the blocks that this names, if the last sync found them all there.
  func soundState(in storage: Storage) -> (head: RemoteView.Head, sketch: BlockSketch)? {
    guard let sketch = view.sketch, let head = view.heads.first, view.heads.count == 1,
      head.copies.allSatisfy(storage.isOfPresentKey), formerHeaders.isEmpty, !view.isToBeTakenBack
    else { return nil }
    return (head, sketch)
  }
}

extension RemoteView.Head {
  var passwordSlots: [BlockName] { slots.filter { $0.purpose == .password }.flatMap(\.copies) }
}

extension Storage {
  func isOfPresentKey(root: BlockName) -> Bool {
    keys.recognize(root, as: [.root])?.epoch == keyring.epoch
  }
}

extension Ledger {
  /// All that its root names at a remote, but for slots.
  func blocksInUse() throws -> Set<BlockName> { try dataBlocks().union(segmentBlocks) }
}
