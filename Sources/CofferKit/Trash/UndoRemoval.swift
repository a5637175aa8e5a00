import CofferCatalog

/// Takes out of the trash what has just been put there: all of it, or none. Items that shared a path
/// do so again.
package struct UndoRemoval: VaultRequest, WireRequest {
  package static let name = "trash.undo-removal"
  package static let policy = Policy.use

  private let ids: [ItemPath]

  package init(of ids: [ItemPath]) { self.ids = ids }

  package func run(in vault: Vault) throws -> [Item] {
    let (items, notices) = try vault.catalog.writeCopying { transaction in
      var (items, notices) = ([Item](), [Message]())
      for id in ids {
        // It may have come back with a folder.
        if let entry = id.id.flatMap({ transaction.snapshot.tree.entries[$0] }),
          entry.presence == .live
        {
          continue
        }
        var restoring = Restoring(id, to: nil, isProven: vault.isProven, besideNamesakes: true)
        items.append(try restoring.run(in: &transaction))
        notices += restoring.notices
      }
      return (items, notices)
    }
    notices.forEach(vault.monitor.tell)
    return items
  }
}
