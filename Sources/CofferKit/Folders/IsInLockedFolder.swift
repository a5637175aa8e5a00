import CofferCatalog

/// Whether a path leads through a folder that is locked.
package struct IsInLockedFolder: VaultRequest {
  package static let policy = Policy.use

  private let path: ItemPath

  package init(_ path: ItemPath) { self.path = path }

  package func run(in vault: Vault) throws -> Bool {
    try vault.catalog.read { (try? $0.requireOpen(path.parent)) == nil }
  }
}
