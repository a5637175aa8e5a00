import CofferBlocks
import CofferModel

/// How many of a room's blocks one vault has, and so how well it is hidden. docs/hidden-vaults.md
/// derives the figure.
package struct Occupancy: Sendable {
  /// So many new blocks of room for each of the vault's leave it well hidden, with some to spare.
  private static let wantedRatio = 10

  package let standing: RoomReport.Standing
  private let plan: RoomPlan
  private let geometry: Geometry
  private let (size, free, inside, outside): (Int, Int, Int, Int)

  init(of own: Set<BlockName>, _ standing: RoomReport.Standing, in heap: Heap) throws {
    let taken = Set(try heap.room.blockNames())
    (self.standing, plan, geometry) = (standing, try heap.room.plan ?? .empty, heap.geometry)
    free = try heap.room.countFree()
    size = taken.count + free
    let others = own.filter { !taken.contains(Array($0.description.utf8)) }
    (inside, outside) = (own.count - others.count, try others.count(where: heap.isOutside))
  }

  /// As it would be with all of the vault in the room, and so many bytes more.
  package func report(adding bytes: Int = 0) -> RoomReport {
    let coming = outside + blocks(for: bytes)
    let (all, unit) = (inside + coming, geometry.blockSize)
    let isOrdinary = standing == .ordinary
    // No filler lies outside, and none fills a room.
    let isProven = !isOrdinary && outside > 0 || free - coming < plan.leastFree
    let grade: RoomReport.Grade =
      if isProven || all > plan.mostFairlyHidden {
        .poor
      } else if all > plan.mostWellHidden { .fair } else { .good }
    let needsMore = all > plan.mostWellHidden || coming > spare || free < plan.leastFree
    return RoomReport(
      size: size * unit, free: free * unit, used: inside * unit,
      exposed: isOrdinary ? 0 : outside * unit, standing: standing,
      guess: isProven ? 1 : plan.guess(beside: all), grade: grade,
      allowance: max(0, allowance - coming) * geometry.capacity,
      wantedSize: needsMore ? wantedSize(for: all) : nil)
  }

  /// Throws if so many bytes more would leave the vault poorly hidden, or do not fit.
  package func admit(bytes: Int) throws { try admit(blocks: blocks(for: bytes)) }

  /// The same for whole blocks. With none, it is about moving in those that are outside.
  package func admit(blocks: Int) throws {
    guard blocks + outside > max(0, allowance) else { return }
    let all = inside + outside + blocks
    let percent = Int((plan.guess(beside: all) * 100).rounded())
    throw CofferError(
      .invalid,
      .outgrowsRoom(
        percent: blocks + outside > spare ? 100 : percent, wantedSize: wantedSize(for: all)),
      remedy: .growRoom)
  }

  private var spare: Int { max(0, free - max(Spares.keptBack, plan.leastFree)) }
  private var allowance: Int { min(spare, plan.mostFairlyHidden - inside) }

  private func blocks(for bytes: Int) -> Int {
    bytes > 0 ? (min(bytes, 1 << 50) - 1) / geometry.capacity + 1 : 0
  }

  private func wantedSize(for blocks: Int) -> Int {
    (size + Self.wantedRatio * blocks + 63) / 64 * 64 * geometry.blockSize
  }
}
