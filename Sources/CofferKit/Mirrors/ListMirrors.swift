import CofferCatalog
import CofferLedger
import CofferSystem

/// A mirror, as the vault knows it without reaching its file.
package struct MirrorStatus: Codable, Sendable {
  package let target: Name
  /// The top for the whole vault, and nil if it is gone.
  package let folder: ItemPath?
  /// How many live items it is to hold.
  package let count: Int
  package let isSuspended: Bool
  /// Whether the vault has changed since the file was last in step.
  package let isBehind: Bool
  /// Whether some of its entries wait for what another device has done to arrive by a sync.
  package let isWaiting: Bool
  /// When a change was last carried either way.
  package let lastChanged: Timestamp?
  /// Why it is not in step: that it is suspended, or what its last round has met.
  package let problems: [CofferError]

  init(_ mirror: Mirror, in snapshot: Snapshot) throws {
    let (tree, scope) = (snapshot.tree, MirrorScope(of: mirror.share.folder, in: snapshot))
    let entry = tree.entries[mirror.share.folder].flatMap { $0.isPlaced ? $0 : nil }
    (target, folder) = (
      mirror.target, mirror.share.folder == Tree.top ? .top : entry.map(tree.path)
    )
    count = scope.members.count { !$0.isFolder && tree.isLive($0) }
    (isSuspended, isBehind) = (
      try mirror.isSuspended(in: snapshot), scope.digest != mirror.seenScope
    )
    (isWaiting, lastChanged) = (!mirror.waiting.isEmpty, mirror.synced.map(Timestamp.init))
    problems =
      isSuspended
      ? [CofferError.mirrorSuspended.keepingOutOfStep(target)] : mirror.problems.map(\.error)
  }
}

/// The mirrors that this device keeps.
package struct ListMirrors: VaultRequest, WireRequest {
  package static let name = "mirror.list"
  package static let policy = Policy.passive

  package init() {}

  package func run(in vault: Vault) throws -> [MirrorStatus] {
    try vault.catalog.read { snapshot in
      try snapshot.mirrors.map { try MirrorStatus($0, in: snapshot) }
    }
  }
}
