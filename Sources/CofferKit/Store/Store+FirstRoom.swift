import CofferBlocks
import CofferCatalog

/// Giving a room to a store of format 1. All its blocks become the room's, since nobody can tell
/// whose they are. A remote's folder can be opened as a store too, and must stay as it is.
extension Store {
  /// Up to so many blocks are mixed at once, and more when the room settles.
  private static let mixedAtOnce = 1024
  /// Every store of format 1 has so much filler, and a remote has none.
  private static let leastFiller = 10

  /// Makes the room if there is none, or finishes making it.
  func provideRoom(in heap: Heap) throws {
    let room = heap.room
    guard try lacksRoom(heap), !awaitsUpgrade else { return }
    try room.makeFolders()
    try heap.holding(.blocks, exclusively: true, monitor) {
      try heap.writing(monitor) { _ in
        guard try room.plan == nil else { return }
        let headers = try readHeaders().headers
        try heap.gatherInRoom(but: Set(headers.flatMap { reserve($0).names }))
        try room.setPlan(.empty)
      }
    }
    try requireSpace(for: environment.roomCount, in: room)
    let isLarge = try room.blockNames().count > Self.mixedAtOnce
    var settling = self.settling(room)
    settling.mixes = false
    try settling.after {
      guard try lacksRoom(heap) else { return }
      try Mixing(room).run(adding: environment.roomCount, isLeftUnmixed: isLarge) { _ in
        try monitor.cancellation.check()
      }
    }
  }

  /// Finishes a room that an upgrade has begun. A store that cannot be written to still opens.
  func finishRoom(in heap: Heap) {
    guard (try? files.exists(heap.room.top)) == true else { return }
    try? provideRoom(in: heap)
  }

  /// For a store that was upgraded on a device without its Secret Key, where it might have been a remote.
  func provideRoomIfFilled(for vault: Vault) {
    guard (try? lacksRoom(vault.heap)) == true, let own = try? OwnBlocks(of: vault).all(),
      let all = try? vault.heap.names(), Set(all).subtracting(own).count >= Self.leastFiller,
      (try? vault.catalog.read { $0.shared.root.isOfRemote }) == false
    else { return }
    try? provideRoom(in: vault.heap)
    vault.catalog.forget()
  }

  private func lacksRoom(_ heap: Heap) throws -> Bool {
    try environment.roomCount > 0 && heap.room.plan?.size ?? 0 == 0
  }
}
