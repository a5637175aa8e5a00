/// Locks every folder at once, for all but the work that has a lease. That keeps their keys until it ends.
package struct CloseFoldersToOthers: VaultRequest, WireRequest {
  package static let name = "folder.close-to-others"
  package static let policy = Policy.use

  package init() {}

  package func run(in vault: Vault) { FolderKeys(vault: vault).closeToOthers() }
}
