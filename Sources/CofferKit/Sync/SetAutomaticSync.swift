import CofferSync

/// Sets whether the agent syncs with a remote by itself.
package struct SetAutomaticSync: VaultRequest, WireRequest {
  package static let name = "remote.automatic"
  package static let policy = Policy.use

  private let isOn: Bool
  private let target: Name

  package init(_ isOn: Bool, for target: Name) {
    (self.isOn, self.target) = (isOn, target)
  }

  package func run(in vault: Vault) throws {
    try RemoteList(of: vault.local).setAutomatic(isOn, for: target)
  }
}
