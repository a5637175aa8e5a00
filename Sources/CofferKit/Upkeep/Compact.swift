import CofferBlocks
import CofferCatalog
import CofferLedger

/// Gives back space, as ``Vault/compact()`` describes.
package struct Compact: VaultRequest, WireRequest {
  package static let name = "upkeep.compact"
  package static let policy = Policy.use

  package init() {}

  package func run(in vault: Vault) throws -> Int {
    try vault.catalog.holdingBlocks(exclusively: true) {
      let before = try countBlocks(of: vault)
      var damaged: Set<BlockName> = []
      let sides = try vault.catalog.read { $0.ledgers.map(\.side) }
      // Sweeping needs no commit, so it comes first: it may make the room for the rest.
      for side in sides { try vault.catalog.sweep(vault.heap.names(), of: side) }
      try vault.heap.writing(vault.monitor) { _ in try vault.heap.sweepDrafts() }
      let capacity = vault.heap.geometry.capacity
      for side in sides {
        let doubled = try vault.catalog.read {
          try $0.ledger(side)?.streams().filter(\.stream.hasCopies) ?? []
        }
        if !doubled.isEmpty {
          try Repacker(vault: vault).dropCopies(of: doubled, on: side, onlyIfAllSound: false)
          try vault.catalog.sweep(vault.heap.names(), of: side)
        }
        // What this device's own trash holds stays where it is, and so would its block.
        let kept = try vault.catalog.read { try $0.ledger(side)?.keptBlocks() ?? [] }
        // One that has yet to arrive takes no room.
        let sparse = try Repacker(vault: vault).residents(of: side).filter {
          try $0.value.size < capacity * 3 / 4 && !kept.contains($0.key)
            && vault.heap.contains($0.key)
        }
        let needed = (sparse.values.reduce(0) { $0 + $1.size } + capacity - 1) / capacity
        if needed < sparse.count {
          damaged.formUnion(try Repacker(vault: vault).repack(sparse, of: side))
        }
        try vault.catalog.write { transaction in
          let segments = transaction.snapshot.ledger(side)?.segments ?? []
          let size = segments.reduce(0) { $0 + $1.stream.size }
          if size / capacity + 2 < segments.count * 3 / 4 {
            try transaction.renew(side, segments: true)
          }
        }
      }
      if !vault.heap.placement.isInRoom {
        try vault.heap.writing(vault.monitor) { _ in try vault.catalog.reserve.fill() }
      }
      guard damaged.isEmpty else {
        throw CofferError(
          .damaged, "Some damaged blocks were left as they are; the rest is compacted.",
          remedy: .verify)
      }
      return max(0, try before - countBlocks(of: vault)) * vault.heap.geometry.blockSize
    }
  }

  /// Without the reserve, which comes and goes.
  private func countBlocks(of vault: Vault) throws -> Int {
    try vault.heap.names().count { !vault.catalog.reserve.names.contains($0) }
  }
}
