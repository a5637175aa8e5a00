import CofferBlocks
import CofferCatalog

/// Says where the vault keeps its blocks, which is quicker than ``GetRoom``.
package struct GetStanding: VaultRequest, WireRequest {
  package static let name = "room.standing"
  package static let policy = Policy.passive

  package init() {}

  package func run(in vault: Vault) throws -> RoomReport.Standing { try vault.catalog.standing }
}

extension Vault {
  /// Whether it costs its owner something not to have said whether it must stay hidden.
  package var isUndecidedInLargeRoom: Bool {
    (try? catalog.standing == .undecided && Settling(heap.room).effort == .long) == true
  }
}
