import CofferCatalog

/// Throws what ``AddItem`` would for a path, so that nobody types a secret in vain.
package struct CheckVacancy: VaultRequest, WireRequest {
  package static let name = "item.check-vacancy"
  package static let policy = Policy.use

  private let path: ItemPath
  private let replacing: Bool
  private let another: Bool

  package init(of path: ItemPath, replacing: Bool, another: Bool = false) {
    (self.path, self.replacing, self.another) = (path, replacing, another)
  }

  package func run(in vault: Vault) throws {
    try vault.catalog.read { snapshot in
      guard !another else { return try snapshot.requireRoomForAnother(at: path) }
      _ = try snapshot.occupants(of: path, replacing: replacing)
    }
  }
}
