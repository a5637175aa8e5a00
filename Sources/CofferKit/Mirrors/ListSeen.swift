import CofferCatalog
import CofferLedger
import CofferSystem

/// The items whose secrets whoever has a mirror's password may know: all that this device has ever known
/// to be in the file, wherever they are now.
package struct ListSeen: VaultRequest, WireRequest {
  package static let name = "mirror.seen"
  package static let policy = Policy.use

  package struct Reply: Codable, Sendable {
    package let items: [Item]
    /// How many more are in folders that are locked.
    package let locked: Int
    /// How many more have been purged.
    package let purged: Int
    /// How many entries are in the file alone.
    package let untaken: Int
  }

  private let target: Name

  package init(in target: Name) { self.target = target }

  package func run(in vault: Vault) throws -> Reply {
    try vault.catalog.read { snapshot in
      let mirror = try snapshot.mirror(at: target)
      let bases = try snapshot.bases(of: mirror)
      let uuids = try MirrorIDs(of: mirror.share, bases: bases, in: snapshot)
      let owners = mirror.untaken.compactMap { uuids.owner(of: $0, in: snapshot) }
      let ids = Set(bases.values.filter { !$0.isGroup }.map(\.record) + owners)
      let entries = ids.compactMap { snapshot.tree.entries[$0] }.filter(\.isPlaced)
      return Reply(
        items: try entries.map(snapshot.describe).sortedByPath,
        locked: ids.count { snapshot.visibility.hidden[$0] != nil },
        purged: ids.count {
          snapshot.tree.entries[$0]?.isPlaced != true && snapshot.visibility.hidden[$0] == nil
        },
        untaken: mirror.untaken.count - owners.count)
    }
  }
}
