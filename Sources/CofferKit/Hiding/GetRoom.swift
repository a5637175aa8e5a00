import CofferCatalog

/// Says how much room is left, and how well the vault is hidden in it, or would be.
package struct GetRoom: VaultRequest, WireRequest {
  package static let name = "room.get"
  package static let policy = Policy.passive

  private let bytes: Int

  /// - Parameter bytes: So much more is taken to be stored.
  package init(adding bytes: Int = 0) { self.bytes = bytes }

  package func run(in vault: Vault) throws -> RoomReport {
    try vault.catalog.occupancy.report(adding: bytes)
  }
}
