import CofferCatalog
import CofferCrypto
import CofferLedger

/// Tells what has become of the things that a form is about. One that is gone is in no list.
package struct LocateItems: VaultRequest, WireRequest {
  package static let name = "draft.locate"
  package static let policy = Policy.passive

  package struct Reply: Codable, Sendable {
    /// Those that are in sight.
    package let items: [Item]
    /// The ids of those that are inside a locked folder.
    package let lockedAway: [String]
  }

  private let ids: [ItemPath]

  package init(_ ids: [ItemPath]) { self.ids = ids }

  package func run(in vault: Vault) throws -> Reply {
    try vault.catalog.read { snapshot in
      let ids = ids.compactMap(\.id)
      return try Reply(
        items: ids.compactMap(snapshot.liveEntry).map { try snapshot.describe($0) },
        lockedAway: ids.filter { snapshot.lockedFolder(hiding: $0) != nil }.map(\.description))
    }
  }
}

extension Snapshot {
  func liveEntry(_ id: Identifier) -> Entry? {
    tree.entries[id].flatMap { tree.isLive($0) ? $0 : nil }
  }

  func lockedFolder(hiding id: Identifier) -> Entry? {
    guard let key = visibility.hidden[id] ?? nil, let home = visibility.homes[key] else {
      return nil
    }
    return tree.locks[home]?.isOpen == false ? liveEntry(home) : nil
  }
}
