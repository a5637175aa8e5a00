import CofferBlocks
import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferModel
import CofferSystem

/// Gives back the space of ``LooseBlocks``, in small steps. It waits for nobody who is reading or
/// storing a file: what it leaves is still noted, and is taken up after the next change.
struct Reclaimer {
  /// The most blocks that one step looks at, and about the most that it writes.
  private static let step = (looking: 256, writing: 16)
  /// How many steps of repacking one run takes. It removes every empty block.
  private static let repackingSteps = 4

  private let vault: Vault
  private let side: Side
  private var catalog: Catalog { vault.catalog }
  private var geometry: Geometry { vault.heap.geometry }

  static func run(in vault: Vault) throws {
    guard try vault.catalog.read(\.hasSpaceToReclaim) else { return }
    // Its own commits are no news.
    defer { _ = vault.catalog.takeNewsOfSpace() }
    for side in try vault.catalog.read({ $0.ledgers.map(\.side) }) {
      let reclaimer = Reclaimer(vault: vault, side: side)
      try reclaimer.examine()
      try reclaimer.repack()
    }
  }

  /// Follows each request that has succeeded. That stands, whatever goes wrong here.
  static func runIfDue(in vault: Vault) {
    guard vault.catalog.takeNewsOfSpace() else { return }
    var quiet = vault
    quiet.monitor.progress = { _, _ in }
    do { try run(in: quiet) } catch {
      let error = CofferError(error)
      guard error.kind != .cancelled, !error.isOutOfSpace else { return }
      vault.monitor.tell(Message("Some unused space is not given back yet.", because: error))
    }
  }

  private var uses: [BlockName: LooseBlocks.Use] {
    get throws { try catalog.read { try $0.ledger(side)?.looseBlocks.uses ?? [:] } }
  }

  // MARK: Examining

  /// Removes the blocks that files have left empty, and notes how much the others hold.
  private func examine() throws {
    let unknown = try uses.filter { $0.value.size == nil }
    var (waiting, found) = (unknown.keys.sorted()[...], [BlockName: LooseBlocks.Use?]())
    try catalog.inTurns {
      let names = waiting.prefix(Self.step.looking)
      waiting = waiting.dropFirst(names.count)
      let isDone =
        try !names.isEmpty
        && catalog.whileBlocksAreIdle {
          let sizes = try sweep(Set(names))
          for name in names {
            let isOwn = unknown[name] == .unknown
            found.updateValue(sizes[name].flatMap { isOwn ? .partial($0) : nil }, forKey: name)
          }
        }
      return !isDone
    }
    if !found.isEmpty { try catalog.write { try $0.note(found, on: side) } }
  }

  /// Returns how much those hold that stay and are worth repacking.
  private func sweep(_ names: Set<BlockName>) throws -> [BlockName: Int] {
    let doubled = try catalog.read { try $0.ledger(side)?.streams(in: names) ?? [] }
      .filter(\.stream.hasCopies)
    try Repacker(vault: vault).dropCopies(of: doubled, on: side, onlyIfAllSound: true)
    try catalog.sweep(names.union(doubled.flatMap(\.stream.blocks)).sorted(), of: side)
    return try sparse(among: names).mapValues(\.size)
  }

  /// What this device's own trash holds stays where it is, and a block that has yet to arrive takes no room.
  private func sparse(among names: Set<BlockName>) throws -> [BlockName: [Repacker.Resident]] {
    try catalog.read { snapshot in
      guard let ledger = snapshot.ledger(side) else { return [:] }
      let kept = try ledger.keptBlocks()
      return try Repacker.residents(among: ledger.streams(in: names)).filter {
        try names.contains($0) && LooseBlocks.isSparse($1.size, geometry) && !kept.contains($0)
          && vault.heap.contains($0)
      }
    }
  }

  // MARK: Repacking

  private func repack() throws {
    var stepsLeft = Self.repackingSteps
    try catalog.inTurns {
      let sizes = try uses.compactMapValues(\.size)
      guard stepsLeft > 0,
        LooseBlocks.gain(of: Array(sizes.values), geometry) >= LooseBlocks.gainWanted
      else { return true }
      stepsLeft -= 1
      // The emptiest come first, since they free the most.
      var room = Self.step.writing * geometry.capacity
      let chosen = sizes.sorted { ($0.value, $0.key) < ($1.value, $1.key) }
        .prefix(Self.step.looking).prefix { _, size in
          room -= size
          return room >= 0
        }
      return try !catalog.whileBlocksAreIdle { try repack(Set(chosen.map(\.key))) }
    }
  }

  private func repack(_ names: Set<BlockName>) throws {
    let blocks = try sparse(among: names)
    var unfit = names.subtracting(blocks.keys)
    // Thumbnails stay in blocks of their own.
    let thumbnails = try thumbnails(among: blocks.values.flatMap(\.self))
    let shelves = Dictionary(grouping: blocks) {
      $0.value.contains { thumbnails.contains($0.stream) }
    }
    for shelf in shelves.values where shelf.count > 1 {
      unfit.formUnion(
        try Repacker(vault: vault).repack(Dictionary(shelf.map { ($0, $1) }) { $1 }, of: side))
    }
    guard !unfit.isEmpty else { return }
    try catalog.write { try $0.note(Dictionary(unfit.map { ($0, nil) }) { $1 }, on: side) }
  }

  private func thumbnails(among residents: [Repacker.Resident]) throws -> Set<Identifier> {
    try catalog.read { snapshot in
      let shown = Set(residents.map(\.owner)).compactMap { snapshot.tree.entries[$0] }
      return try Set(shown.flatMap { try $0.record.notes.compactMap(\.derived) })
    }
  }
}
