import CofferSync

/// Forgets a remote. What it holds stays there.
package struct RemoveRemote: VaultRequest, WireRequest {
  package static let name = "remote.remove"
  package static let policy = Policy.use

  private let target: Name

  package init(_ target: Name) { self.target = target }

  package func run(in vault: Vault) throws {
    try RemoteList(of: vault.local).remove(target)
  }
}
