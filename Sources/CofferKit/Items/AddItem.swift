import CofferLedger
import CofferSystem

/// Adds an item, and any folders above it.
package struct AddItem: VaultRequest, WireRequest {
  package static let name = "item.add"
  package static let policy = Policy.use

  private let path: ItemPath
  private let type: ItemType
  private var changes: [Change]
  private let keeping: Keeping
  /// Whether an item at that path goes to the trash.
  private let replacing: Bool
  /// Whether it goes beside the items at that path.
  private let another: Bool

  package init(
    _ path: ItemPath, type: ItemType, _ changes: [Change], keeping: Keeping = .usual,
    replacing: Bool = false, another: Bool = false
  ) {
    self.path = path
    self.type = type
    self.changes = changes
    self.keeping = keeping
    self.replacing = replacing
    self.another = another
  }

  package func run(in vault: Vault) throws -> Item {
    guard ItemType.addable.contains(type) else {
      throw CofferError(
        .invalid, "Choose the type \(ItemType.addable.map(\.rawValue).alternatives). Files are put."
      )
    }
    let protection = try keeping.protection(in: vault)
    func side() -> Side { protection.side }
    let editor = Editor(vault: vault)
    return try editor.write(attaching: changes, for: side) { transaction, attachments in
      try editor.add(
        path, type: type, changes, attachments, in: protection, replacing: replacing,
        another: another, to: &transaction)
    }
  }

  package mutating func resolvePaths(by resolve: (FilePath) throws -> FilePath) throws {
    try changes.resolvePaths(by: resolve)
  }
}
