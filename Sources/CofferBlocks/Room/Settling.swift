import CofferSystem

/// Takes from a room what the file system has noted of its use: change times, and the order and
/// number of names in its folders. It follows every use of a store alike, and needs no key.
package struct Settling {
  package enum Effort {
    /// It takes a few milliseconds, and waits for nobody.
    case slight
    /// It takes under a second, unless another program is in the room.
    case brief
    case long
  }

  /// Up to so many files, it is not long.
  private static let fewFiles = 400
  /// Up to this size, the spares' names fit in 4 KiB of an ext4 folder, as those of a shard do.
  private static let smallSize = 160

  private let room: Room
  private let stop: Cancellation
  private let heldUp: () -> Void
  /// Whether it first mixes a room that needs that.
  package var mixes = true

  /// - Parameter heldUp: Called when it has to wait for another program.
  package init(_ room: Room, until stop: Cancellation = .never, heldUp: @escaping () -> Void = {}) {
    (self.room, self.stop, self.heldUp) = (room, stop, heldUp)
  }

  private var files: any FileLayer { room.files }

  private var next: NextTree {
    NextTree(room: room, visitors: Visitors(room: room, stop: stop, heldUp: heldUp))
  }

  package var effort: Effort {
    get throws {
      guard let plan = try room.plan, try isFew(by: plan) else { return .long }
      return try room.isUnmixed || room.hasOtherTree || !keepsFolders(by: plan) ? .brief : .slight
    }
  }

  /// Settles the room, or has whoever is at it do so once more.
  package func run() throws {
    try room.makeFolders()
    try room.raise(.due)
    try settleWhileDue()
  }

  private func settleWhileDue() throws {
    while try room.isRaised(.due), let turn = try files.tryLock(room.workshop, exclusive: true) {
      try withExtendedLifetime(turn) { try settle(isAskedFor: false) {} }
    }
  }

  /// Waits for whoever is settling, runs `work` in their place, and settles.
  package func after<Result>(_ work: () throws -> Result) throws -> Result {
    try room.makeFolders()
    for tries in 1... {
      var result: Swift.Result<Result, any Error>?
      if let turn = try files.tryLock(room.workshop, exclusive: true) {
        try withExtendedLifetime(turn) {
          try settle(isAskedFor: true) { result = Swift.Result(catching: work) }
        }
      }
      if let result {
        try settleWhileDue()
        return try result.get()
      }
      try stop.check()
      if tries == 200 { heldUp() }
      pause(for: .milliseconds(10))
    }
    throw Cancelled()
  }

  /// The times are renewed whatever else fails, as it may on a full disk.
  private func settle(isAskedFor: Bool, _ work: () -> Void) throws {
    try room.raise(.busy)
    try room.lower(.due)
    try next.clear()
    let tidied = Result {
      if try room.isChanged {
        for folder in Room.folders + ["."] {
          files.removeAbandonedDrafts(in: room.tree.appending(folder))
        }
      }
      let spares = Spares(of: room)
      try spares.scrub()
      try spares.replaceUnfit()
    }
    work()
    let mixed = Result { try mixIfDue() }
    let wasChanged = try room.holding(exclusively: true) {
      defer { room.resetTime(of: room.top) }
      return try room.isChanged
    }
    let renewed = Result { try renewFolders(always: isAskedFor || (try? mixed.get()) == true) }
    if (try? renewed.get()) != true { try touchFiles() }
    for folder in Room.folders.shuffled() { room.resetTime(of: room.tree.appending(folder)) }
    try room.lower(.busy)
    for folder in [room.tree, room.tree.parent, room.nextTree.parent, room.workshop] {
      room.resetTime(of: folder)
    }
    if wasChanged { try files.syncFolder(room.workshop) }
    _ = try (tidied.get(), mixed.get(), renewed.get())
  }

  /// A copy that shares the room's files shows what has changed anyway, and would double its size.
  private func mixIfDue() throws -> Bool {
    guard mixes, try room.isUnmixed, try !isShared() else { return false }
    try Mixing(room).run { _ in try stop.check() }
    return true
  }

  private func isShared() throws -> Bool {
    let sample = try room.places().shuffled().prefix(32).compactMap { try? room.open($0) }
    return try sample.count { try $0.status().links > 1 || $0.sharesContent } > sample.count / 4
  }

  /// - Parameter always: Whether to renew those too that a use leaves as they are.
  private func renewFolders(always: Bool) throws -> Bool {
    let memory = try files.memory(ofFoldersAt: room.top)
    guard memory != .unknown else { return false }
    let plan = try room.plan ?? .empty
    let areKept = try keepsFolders(by: plan) && isFew(by: plan)
    guard always || !areKept else { return false }
    // Mixing may just have freed the inodes of an earlier store's blocks.
    let occupied = always && memory == .size ? files.occupyFreeInodes(beside: room.workshop) : []
    return try withExtendedLifetime(occupied) { try next.renew(isWorn: areKept) }
  }

  private func isFew(by plan: RoomPlan) throws -> Bool {
    try plan.size <= Self.fewFiles && room.hasAtMost(Self.fewFiles)
  }

  /// For a room of few files.
  private func keepsFolders(by plan: RoomPlan) throws -> Bool {
    switch try files.memory(ofFoldersAt: room.top) {
    case .order: false
    case .unknown: true
    case .size:
      try plan.size <= Self.smallSize
        && room.largestFolderSize() <= 4096
    }
  }

  /// Linux gives a finer time to a file that has been looked at since its last change, which would
  /// show in the times. The first round leaves none so.
  private func touchFiles() throws {
    let atTop = try room.names(in: ".").compactMap { String(validating: $0, as: UTF8.self) }
    let paths = try (room.places() + atTop).map(room.tree.appending)
    for path in paths.shuffled() + paths.shuffled() { room.resetTime(of: path) }
  }
}
