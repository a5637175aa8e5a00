import CofferCatalog

/// Reads everything, as ``Vault/verify()`` describes.
package struct Verify: VaultRequest, WireRequest {
  package static let name = "upkeep.verify"
  package static let policy = Policy.use

  package init() {}

  package func run(in vault: Vault) throws -> Verification {
    let report = try vault.catalog.holdingBlocks { try Inspection(of: vault).report }
    _ = try vault.catalog.read { try $0.tellOfWaiting(to: vault.monitor) }
    try vault.catalog.read { try $0.tellOfWholeCopies(to: vault.monitor) }
    return report
  }
}
