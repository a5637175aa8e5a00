import CofferCatalog

/// What is in the trash, under the paths that it had, with what this device alone keeps.
package struct ListTrash: VaultRequest, WireRequest {
  package static let name = "trash.list"
  package static let policy = Policy.use

  /// Whether to list too what went there inside a folder.
  private let recursively: Bool

  package init(recursively: Bool) { self.recursively = recursively }

  package func run(in vault: Vault) throws -> [Item] {
    vault.catalog.keepUp()
    return try vault.catalog.read { snapshot in
      let (tree, own) = (snapshot.tree, try OwnTrash(snapshot, isProven: vault.isProven))
      let kept = try (recursively ? own.rows : own.outermost).map(own.describe)
      let isOverdue =
        !snapshot.dueTrash.isEmpty
        || kept.contains { $0.expires.map { $0.instant <= vault.now } == true }
      if isOverdue, !vault.catalog.device.isClockBelieved {
        vault.monitor.tell(
          Message(
            "Items are kept past their 30 days, because the clock is not synchronised and may have jumped.",
            remedy: .confirmDateOrEmpty))
      }
      own.tellOfWithheld(to: vault.monitor)
      let trashed = try tree.trashed.compactMap { tree.entries[$0] }
        .filter { recursively || tree.entries[tree.parent(of: $0)]?.presence != $0.presence }
        .map(snapshot.describe)
      return (trashed + kept).sortedByPath.toldApartByID { item in
        item.type != .folder && item.type != .file
          && snapshot.isOtherAccount(item.exactUsername, than: snapshot.entries(at: item.path))
      }
    }
  }
}
