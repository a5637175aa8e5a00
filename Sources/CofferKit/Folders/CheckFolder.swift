import CofferCatalog

/// Throws what some work on a folder would whatever the password, so that nobody types one in vain.
/// Replies whether the folder has a password.
package struct CheckFolder: VaultRequest, WireRequest {
  package static let name = "folder.check"
  package static let policy = Policy.use

  private let path: ItemPath
  private let work: FolderWork

  package init(_ path: ItemPath, for work: FolderWork) {
    (self.path, self.work) = (path, work)
  }

  package func run(in vault: Vault) throws -> Bool {
    try vault.catalog.read { try !$0.wraps(at: path, for: work).isEmpty }
  }
}
