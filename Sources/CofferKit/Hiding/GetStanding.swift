import CofferCatalog

/// Says where the vault keeps its blocks, which is quicker than ``GetRoom``.
package struct GetStanding: VaultRequest, WireRequest {
  package static let name = "room.standing"
  package static let policy = Policy.passive

  package init() {}

  package func run(in vault: Vault) throws -> RoomReport.Standing { try vault.catalog.standing }
}
