import CofferCatalog
import CofferLedger

/// Gives an item or a folder another title, in the folder where it is by then.
package struct RenameItem: VaultRequest, WireRequest {
  package static let name = "item.rename"
  package static let policy = Policy.use

  private let path: ItemPath
  private let title: Name

  package init(_ path: ItemPath, to title: Name) { (self.path, self.title) = (path, title) }

  package func run(in vault: Vault) throws -> Item? {
    try vault.catalog.writeCopying { transaction in
      let twins = try transaction.snapshot.target(path)
      let target = transaction.snapshot.tree.path(of: twins[0]).parent.appending(title)
      try transaction.snapshot.requireRoomForAnother(at: target)
      var move = Move(of: [twins], in: transaction.snapshot.tree, replacing: false, another: true)
      try move.take(twins.map(\.id), to: target, &transaction)
      return try transaction.describe(twins[0].id)
    }
  }
}
