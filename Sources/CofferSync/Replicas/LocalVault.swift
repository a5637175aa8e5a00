import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferModel
import CofferSystem

/// The vault on this device, as sync and archives use it.
package struct LocalVault: Sendable {
  package let catalog: Catalog
  let keyed: KeyedHeader
  /// What the device is called until a person names it.
  let deviceName: Name
  let clock: any TimeSource
  let isCostlyEnough: @Sendable (PasswordCost) -> Bool

  package init(
    _ catalog: Catalog, at keyed: KeyedHeader, deviceName: Name, clock: any TimeSource,
    isCostlyEnough: @escaping @Sendable (PasswordCost) -> Bool
  ) {
    (self.catalog, self.keyed, self.clock) = (catalog, keyed, clock)
    (self.deviceName, self.isCostlyEnough) = (deviceName, isCostlyEnough)
  }

  /// Lists a remote or an archive.
  package func replica(of source: any FileSource) throws -> Replica {
    try Replica(source, clock: clock, catalog.monitor)
  }

  func replica(atTopOf remote: any RemoteFiles) throws -> Replica {
    try Replica(atTopOf: remote, clock: clock, catalog.monitor)
  }
}
