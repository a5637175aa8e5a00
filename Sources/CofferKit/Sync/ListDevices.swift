import CofferSync

/// The devices that have synced the vault, this one first.
package struct ListDevices: VaultRequest, WireRequest {
  package static let name = "device.list"
  package static let policy = Policy.use

  package init() {}

  package func run(in vault: Vault) throws -> [DeviceStatus] {
    try Devices(of: vault.local).statuses()
  }
}
