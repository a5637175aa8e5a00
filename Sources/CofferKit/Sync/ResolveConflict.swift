import CofferCatalog
import CofferCrypto
import CofferLedger

/// Settles conflicts of an item, and replies how many. The other values stay in its history.
package struct ResolveConflict: VaultRequest, WireRequest {
  package static let name = "conflict.resolve"
  package static let policy = Policy.use

  private let path: ItemPath
  /// As ``Conflict/field`` has it. Nil for every field in conflict.
  private let field: String?
  /// From 1, the value in use.
  private let choice: Int

  package init(_ path: ItemPath, field: String?, choice: Int) {
    (self.path, self.field, self.choice) = (path, field, choice)
  }

  package func run(in vault: Vault) throws -> Int {
    try vault.catalog.writeCopying { transaction in
      var count = 0
      for entry in try transaction.snapshot.target(path) {
        var open = try transaction.snapshot.open(entry)
        let fields = open.conflicts.filter { field == nil || Field.label($0) == field }
        guard fields.count <= 1 || choice == 1 || field != nil else {
          throw CofferError(
            .invalid,
            "'\(path)' has several conflicts. Name the field: \(fields.map(Field.label).alternatives)."
          )
        }
        for name in fields {
          let heads = try entry.heads(of: name, in: transaction.snapshot.tree)
          guard heads.indices.contains(choice &- 1) else {
            throw CofferError(
              .invalid, "There is no value \(choice). Choose one from 1 to \(heads.count).")
          }
          open.set(heads[choice - 1].value)
        }
        count += fields.count
        guard open.isChanged else { continue }
        let settled = try transaction.save(open.finish(at: vault.now))
        guard fields.contains(Field.parent) else { continue }
        // Choosing the value in use leaves the item where it shows, whatever folder that names.
        let parent = choice == 1 ? transaction.snapshot.tree.parent(of: entry) : settled.parent
        try transaction.move(
          settled, to: transaction.snapshot.destination(parent, for: entry), title: settled.title)
      }
      guard count > 0 else {
        throw CofferError(.notFound, "'\(path)' has no such conflict.", remedy: .listConflicts)
      }
      return count
    }
  }
}

extension Snapshot {
  /// A folder that a conflict offers, or the top if that has been purged.
  fileprivate func destination(_ id: Identifier, for entry: Entry) throws -> Identifier {
    guard visibility.hidden[id] == nil, tree.locks[id]?.isOpen != false else {
      throw CofferError(.locked, "That value is a locked folder. Unlock it, then try again.")
    }
    guard let folder = tree.entries[id], folder.isPlaced else { return Tree.top }
    guard !([folder] + tree.ancestors(of: folder)).contains(where: { $0.id == entry.id }) else {
      throw CofferError(.invalid, "That folder is inside this one now. Choose another value.")
    }
    return id
  }
}
