import CofferCatalog
import CofferSystem

/// Wraps a folder's key under a new password, and erases the old wrap. No item is touched.
package struct ChangeFolderPassword: VaultRequest, WireRequest {
  package static let name = "folder.change-password"
  package static let policy = Policy.use

  private let path: ItemPath
  @HandedOver private var old: Password
  @HandedOver private var new: Password

  package init(of path: ItemPath, from old: Password, to new: Password) {
    self.path = path
    self.old = old
    self.new = new
  }

  package func run(in vault: Vault) throws {
    let folders = FolderKeys(vault: vault)
    try new.validate()
    let opened = try folders.open(at: path, for: .opening, with: old)
    let wraps = try opened.map { try folders.wrap($0.key, id: $0.wrap.key, under: new) }
    try vault.catalog.write { transaction in
      for wrap in wraps { try transaction.replaceWraps(with: wrap) }
      try transaction.releaseOwnTrash()
    }
    guard try vault.catalog.read({ !$0.shared.remotes.isEmpty }) else { return }
    vault.monitor.tell(
      "Each other device can bring the old password back for 30 days, or until the new one is given there."
    )
  }
}
