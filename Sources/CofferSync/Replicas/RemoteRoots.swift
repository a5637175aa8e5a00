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
  /// Those of earlier epochs, which anyone with an earlier key could have written.
  private(set) var former: [Root] = []
  /// Root blocks of which nothing, or not all, can be read.
  private(set) var unreadable: Set<BlockName> = []
  /// The same of earlier epochs. They fail no sync, or whoever has such a key could fail them all.
  private var unreadableFormer: Set<BlockName> = []
  /// What the person should know of how the remote has behaved.
  private(set) var warnings: [Message] = []
  private let present: Set<BlockName>
  private let epoch: Identifier

  /// - Parameter isWanted: Which roots of earlier epochs to read again, by their first copies.
  init(
    _ replica: Replica, last view: RemoteView, _ storage: Storage,
    rereading isWanted: (BlockName) -> Bool
  ) throws {
    let blocks = replica.roots(of: storage.keys)
    let present = Set(blocks.map(\.name))
    (self.present, epoch, retired) = (present, storage.keyring.epoch, view.retired)
    heads = view.heads.filter { !present.isDisjoint(with: $0.copies) }
      .filter { $0.isMerged || !$0.copies.prefix(1).contains(where: isWanted) }
    let known = Set(heads.flatMap(\.copies) + retired)
    let new = blocks.filter { !known.contains($0.name) }
    let read = try replica.read(roots: new, of: storage.keys, storage.heap, trusting: epoch)
    let unread = Set(new.map(\.name)).subtracting(read.flatMap(\.root.copies))
    unreadable = unread.intersection(new.filter { $0.epoch == storage.keyring.epoch }.map(\.name))
    unreadableFormer = unread.subtracting(unreadable)
    for (root, epoch) in read {
      if epoch == self.epoch {
        try root.requireOfRemote(named: replica.name)
        fresh.append(root)
      } else {
        former.append(root)
        heads.append(RemoteView.Head(root, epoch: epoch, isMerged: false))
      }
    }

    let before = view.heads.filter(\.isMerged).map(\.generation).max() ?? -1
    let now = (heads.filter(\.isMerged).map(\.generation) + fresh.map(\.generation)).max() ?? -1
    // Across a change of key, roots that have not heard of each other can come in any order.
    let isAcrossKeys =
      !former.isEmpty
      || !fresh.isEmpty
        && view.heads.flatMap(\.copies).allSatisfy {
          storage.keys.recognize($0, as: [.root])?.epoch != storage.keyring.epoch
        }
    let isReplaced = isAcrossKeys || fresh.contains { $0.generation > before }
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
  var isComplete: Bool {
    unreadable.isEmpty && unreadableFormer.isEmpty && heads.allSatisfy(\.isMerged)
  }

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
    unreadableFormer.subtract(retired)
    former.removeAll { $0.copies.contains(where: retired.contains) }
  }

  /// Lets a root of an earlier epoch go, of which the vault has all that it wants. Nothing that the
  /// root says of other blocks is acted on, but that its slots are no longer needed.
  mutating func dismiss(_ root: Root) {
    heads.removeAll { $0.copies == root.copies }
    former.removeAll { $0.copies == root.copies }
    let known = Set(merged.flatMap(\.slots).flatMap(\.copies))
    let slots = root.slots.flatMap(\.copies).filter { !known.contains($0) }.prefix(32)
    retired = (root.copies.filter(present.contains) + slots + retired).withoutRepeats
  }

  /// Gives up the roots that cannot be merged. Returns their blocks.
  mutating func abandonUnmerged() -> [BlockName] {
    defer { (heads, unreadable, unreadableFormer) = (merged, [], []) }
    return unreadable.union(unreadableFormer).sorted()
      + heads.filter { !$0.isMerged }.flatMap(\.copies)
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
