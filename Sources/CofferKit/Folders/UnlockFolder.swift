import CofferSystem

/// Shows what a locked folder holds, to every user of the vault, until ``LockFolder``. What other
/// devices have put there unsealed is sealed now.
package struct UnlockFolder: VaultRequest, WireRequest {
  package static let name = "folder.unlock"
  package static let policy = Policy.use

  private let path: ItemPath
  @HandedOver private var password: Password

  package init(_ path: ItemPath, with password: Password) {
    self.path = path
    self.password = password
  }

  package func run(in vault: Vault) throws {
    let folders = FolderKeys(vault: vault)
    try folders.admit(folders.open(at: path, for: .opening, with: password))
  }
}
