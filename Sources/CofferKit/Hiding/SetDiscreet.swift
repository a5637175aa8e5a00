import CofferBlocks
import CofferCatalog
import CofferLedger

/// Moves the vault into the store's room or out of it, as ``Vault/setDiscreet(_:)`` describes.
package struct SetDiscreet: VaultRequest, WireRequest {
  package static let name = "room.discreet"
  package static let policy = Policy.use

  /// How many blocks are moved while the vault's other users wait.
  private static let step = 16

  private let isOn: Bool

  package init(_ isOn: Bool) { self.isOn = isOn }

  package func run(in vault: Vault) throws {
    let (catalog, heap) = (vault.catalog, vault.heap)
    if isOn { try vault.store.provideRoom(in: heap) }
    let plan = try heap.room.plan
    guard !isOn || plan != nil else {
      throw CofferError(.invalid, "The store has no room.", remedy: .growRoom)
    }
    try catalog.holdingBlocks(exclusively: true) {
      try catalog.read { try $0.requireComplete(to: "move the vault") }
      if isOn && !catalog.acceptsPoorHiding { try catalog.occupancy.admit(blocks: 0) }
      try decide(in: catalog)
      let moved = try move(in: vault, plan: plan ?? .empty)
      if isOn && moved > 0 {
        try heap.writing(vault.monitor) { _ in try forgetOutside(catalog) }
      } else if let plan, moved > 0 {
        // What a vault has purged since the upgrade is the disk's again.
        try heap.spares.trim(to: plan.size)
      }
    }
  }

  /// Commits the choice, with roots that are in their new place already.
  private func decide(in catalog: Catalog) throws {
    defer { catalog.forget() }
    try catalog.write { transaction in
      catalog.heap.placement.rule = isOn ? .room : .outside
      try transaction.setState(Discretion(isOn: isOn))
    }
  }

  /// Returns how many blocks it has moved.
  private func move(in vault: Vault, plan: RoomPlan) throws -> Int {
    let heap = vault.heap
    let own = try OwnBlocks(of: vault).all().subtracting(vault.catalog.reserve.names)
    var waiting = try own.filter(isOn ? heap.isOutside : heap.isInRoom).shuffled()[...]
    let (count, unit) = (waiting.count, heap.geometry.blockSize)
    // Blocks that came with an upgrade were never part of the room that was chosen.
    var surplus = try heap.room.blockNames().count + heap.room.countFree() - plan.size
    let meter = Meter(vault.monitor, total: count * unit)
    try vault.catalog.inTurns {
      let names = Array(waiting.prefix(surplus > 0 && !isOn ? min(surplus, 256) : Self.step))
      waiting = waiting.dropFirst(names.count)
      try meter.advance(by: names.count * unit)
      try heap.writing(vault.monitor) { _ in
        try isOn ? heap.moveIntoRoom(names) : heap.moveOutOfRoom(names, shrinking: surplus > 0)
      }
      surplus -= names.count
      return waiting.isEmpty
    }
    return count
  }

  /// The folders outside would show how much the vault held. The reserve would keep some of them.
  private func forgetOutside(_ catalog: Catalog) throws {
    _ = try catalog.reserve.release()
    try catalog.heap.renewEmptyFolders()
    try catalog.reserve.fill()
  }
}
