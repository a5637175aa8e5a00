import CofferBlocks
import CofferCrypto
import CofferLedger
import CofferModel

/// The roots of a remote, sorted by what this store knows of them.
struct RemoteRoots {
  /// The roots in force that have been read, now or by an earlier sync.
  private(set) var heads: [RemoteView.Head]
  /// The roots and slots that merged roots have retired, newest first.
  private(set) var retired: [BlockName]
  /// The roots of the present epoch that were read just now.
  private(set) var fresh: [Root] = []
  /// Root blocks of which nothing, or not all, can be read.
  private(set) var unreadable: Set<BlockName> = []
  /// What the person should know of how the remote has behaved.
  private(set) var warnings: [Message] = []
  private let present: Set<BlockName>
  private let epoch: Identifier

  init(_ replica: Replica, last view: RemoteView, _ storage: Storage) throws {
    let blocks = replica.roots(of: storage.keys)
    let present = Set(blocks.map(\.name))
    (self.present, epoch, retired) = (present, storage.keyring.epoch, view.retired)
    heads = view.heads.filter { !present.isDisjoint(with: $0.copies) }
    let known = Set(heads.flatMap(\.copies) + retired)
    let read = try replica.read(roots: blocks.filter { !known.contains($0.name) }, storage.heap)
    unreadable = present.subtracting(known).subtracting(read.flatMap(\.root.copies))
    for (root, epoch) in read {
      try root.requireOfRemote(named: replica.name)
      if epoch == self.epoch {
        fresh.append(root)
      } else {
        heads.append(RemoteView.Head(root, epoch: epoch, isMerged: false))
      }
    }

    let before = view.heads.filter(\.isMerged).map(\.generation).max() ?? -1
    let now = (heads.filter(\.isMerged).map(\.generation) + fresh.map(\.generation)).max() ?? -1
    let isReplaced = fresh.contains { $0.generation > before }
    if before >= 0, unreadable.isEmpty, !isReplaced,
      now < before || !heads.contains(where: \.isMerged)
    {
      warnings.append(
        "\(replica.name) has been rolled back or emptied since the last sync, or its newest files have not arrived. Nothing here is lost."
      )
    } else if !present.isDisjoint(with: retired) {
      warnings.append("\(replica.name) holds a state that had been replaced. It is ignored.")
    }
  }

  var merged: [RemoteView.Head] { heads.filter(\.isMerged) }

  /// Whether all that any root refers to is known here.
  var isComplete: Bool { unreadable.isEmpty && heads.allSatisfy(\.isMerged) }

  /// Takes note of how far each fresh root could be read.
  ///
  /// - Parameter ledgers: One for each fresh root.
  mutating func account(for ledgers: [Ledger]) {
    var replaced: [BlockName] = []
    for (root, ledger) in zip(fresh, ledgers) {
      if ledger.isComplete {
        heads.append(RemoteView.Head(root, epoch: epoch, isMerged: true))
        replaced += root.retired
      } else {
        unreadable.formUnion(root.copies)
      }
    }
    retired = (replaced + retired).withoutRepeats
    heads.removeAll { $0.copies.contains(where: retired.contains) }
    unreadable.subtract(retired)
  }

  /// Gives up the roots that cannot be merged. Returns their blocks.
  mutating func abandonUnmerged() -> [BlockName] {
    defer { (heads, unreadable) = (merged, []) }
    return unreadable.sorted() + heads.filter { !$0.isMerged }.flatMap(\.copies)
  }
}

extension Root {
  /// Only a working store has remotes, a local ledger or quick unlock. Syncing would strip them.
  func requireOfRemote(named name: String) throws {
    guard !isOfWorkingStore else {
      throw CofferError(
        .invalid, "\(name) is a store that a device works in, which cannot be a remote too.",
        remedy: .shareOneRemote)
    }
  }
}
