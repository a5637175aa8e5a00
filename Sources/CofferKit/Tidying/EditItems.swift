import CofferCatalog
import CofferCrypto
import CofferLedger

/// Makes the same changes to many items: to all of them, or to none. A folder stands for all that it
/// holds, and a tag is removed from those that have it. The reply is how many changed.
package struct EditItems: VaultRequest, WireRequest {
  package static let name = "item.edit-many"
  package static let policy = Policy.use

  private let paths: [ItemPath]
  private let changes: [Change]
  /// Leaves out the items that lack this tag.
  private let tag: String?

  package init(_ paths: [ItemPath], _ changes: [Change], onlyTagged tag: String? = nil) {
    (self.paths, self.changes, self.tag) = (paths, changes, tag)
  }

  package func run(in vault: Vault) throws -> Int {
    guard changes.allSatisfy(\.isLabel) else {
      throw CofferError(.invalid, "Only tags and favourites are set on many items at once.")
    }
    let (count, locked) = try vault.catalog.write { transaction in
      let entries = try paths.flatMap(transaction.snapshot.everything)
      var (count, done) = (0, Set<Identifier>())
      for entry in entries where !entry.isFolder && done.insert(entry.id).inserted {
        try vault.monitor.cancellation.check()
        var open = try transaction.snapshot.open(entry)
        guard tag.map(open.hasTag) ?? true else { continue }
        for change in changes {
          if case .tag(let name, isPresent: false) = change.action, !open.hasTag(name) { continue }
          try open.apply(change.action, at: transaction.snapshot.tree.path(of: entry))
        }
        guard open.isChanged else { continue }
        try transaction.save(open.finish(at: vault.now))
        count += 1
      }
      return (count, transaction.snapshot.lockedFolders(among: entries))
    }
    vault.monitor.tell(ofPassingOver: locked)
    return count
  }
}

extension Change {
  fileprivate var isLabel: Bool {
    switch action {
    case .tag, .set(field: "favorite", _): true
    default: false
    }
  }
}

extension OpenRecord {
  fileprivate func hasTag(_ name: String) -> Bool {
    members(of: Field.tag).contains { $0.text == name }
  }
}
