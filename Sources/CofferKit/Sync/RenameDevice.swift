import CofferSync

/// Gives this device the name by which the vault's other devices know it.
package struct RenameDevice: VaultRequest, WireRequest {
  package static let name = "device.rename"
  package static let policy = Policy.use

  private let name: Name

  package init(to name: Name) { self.name = name }

  package func run(in vault: Vault) throws { try Devices(of: vault.local).rename(to: name) }
}
