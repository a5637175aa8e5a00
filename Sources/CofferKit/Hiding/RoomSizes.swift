import CofferBlocks
import CofferSystem

/// The sizes of room that a person may choose from, in bytes. No vault has a bearing on them.
package struct RoomSizes {
  package struct Choice {
    package let size: Int
    /// About how much a vault can hold there, and be well hidden.
    package let hides: Int
  }

  /// The slots and roots that even an empty vault has, and a block that its files leave part empty.
  private static let overhead = 5

  /// The present size, or for a store that is yet to be made the least, and then larger ones.
  package let choices: [Choice]
  package let recommended: Int

  /// - Parameter wanted: A size that is among the choices, and is the least to be recommended.
  package init(of store: Store, wanted: Int = 0) throws {
    try Store.validate(room: wanted)
    let heap = try store.isVacant ? nil : translatingErrors(store.keylessHeap)
    let geometry = heap?.geometry ?? store.environment.geometry
    let plan = try translatingErrors { try heap?.room.plan } ?? .empty
    let present = try translatingErrors {
      try heap.map { try $0.room.blockNames().count + $0.room.countFree() } ?? 0
    }
    func choice(of size: Int) -> Choice {
      let grown = plan.adding(max(0, size / geometry.blockSize - present))
      let blocks = max(0, grown.mostWellHidden - Self.overhead)
      return Choice(size: size, hides: blocks * geometry.capacity)
    }
    let least = choice(
      of: (heap == nil ? store.environment.roomCount : present) * geometry.blockSize)
    let spared = store.recommendedRoom
    let larger = Set((28...36).map { 1 << $0 }.filter { $0 <= 4 * spared } + [wanted]).sorted()
    choices =
      [least]
      + larger.map(choice).filter {
        $0.size > least.size && ($0.hides > least.hides || $0.size == wanted)
      }
    recommended = max(wanted, choices.map(\.size).last { $0 <= spared } ?? 0, least.size)
  }
}
