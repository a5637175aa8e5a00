import CofferSync

/// The vault's remotes, as it knows them without reaching them.
package struct ListRemotes: VaultRequest, WireRequest {
  package static let name = "remote.list"
  package static let policy = Policy.use

  package init() {}

  package func run(in vault: Vault) throws -> [RemoteStatus] {
    try RemoteList(of: vault.local).statuses()
  }
}
