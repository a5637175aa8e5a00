import CofferBlocks
import CofferCatalog
import CofferSystem

/// A store's room. None of this needs a password or the Secret Key.
extension Store {
  /// A size of room, in bytes, that this disk can easily spare: at most a twentieth of its free
  /// space, and at most 16 GiB. The store need not exist yet.
  public var recommendedRoom: Int {
    let places = sequence(first: folder) { $0.parent == $0 ? nil : $0.parent }
    let free = places.lazy.compactMap { try? files.freeSpace(at: $0) }.first ?? 0
    let sizes = (28...34).map { 1 << $0 }
    return sizes.last { $0 <= free / 20 } ?? environment.roomCount * environment.geometry.blockSize
  }

  /// Makes the room `size` bytes large, if it is smaller. That writes all of it anew.
  ///
  /// Room cannot be taken back, since nothing can tell its filler from a vault. If this fails or is
  /// cancelled, it takes back what it has added.
  ///
  /// - Returns: How many bytes were added.
  @discardableResult
  public func setRoom(_ size: Int) throws -> Int {
    try grow(by: size) { wanted, room in try wanted - room.blockNames().count - room.countFree() }
  }

  /// The same with `size` bytes more, rounded up to whole blocks.
  @discardableResult
  public func addCover(_ size: Int) throws -> Int { try grow(by: size) { wanted, _ in wanted } }

  /// Rewrites every block in random order, so that inode numbers and birth and change times no
  /// longer show which were written when. No vault needs it: the room is kept so by itself.
  ///
  /// No name or byte changes, so it is safe to cut short at any point. Changes to any vault, and
  /// the reading of files, wait while the blocks outside the room are done.
  ///
  /// - Returns: How many blocks were rewritten, and a failure for each that could not be read and
  ///   is left as it was.
  public func shuffle() throws -> Outcome {
    try translatingErrors {
      let heap = try keylessHeap()
      let size = heap.geometry.blockSize
      let inRoom = try heap.room.blockNames().count + heap.room.countFree()
      var (outcome, meter) = (Outcome(), Meter?.none)
      func advance(of total: Int) throws {
        meter = meter ?? Meter(monitor, total: total * size)
        try meter?.advance(by: size)
      }
      func leave(_ path: FilePath, _ error: any Error) {
        outcome.fail(path, Self.unreadable(path, error).adding("It is left as it was."))
      }
      do {
        let outside = try heap.holding(.blocks, exclusively: true, monitor) {
          try heap.holding(.catalog, exclusively: false, monitor) {
            try Shuffle(heap).run(advance: { try advance(of: $0 + inRoom) }, left: leave)
          }
        }
        let inside = try inRoom == 0 ? 0 : mix(heap.room, advance: advance, left: leave)
        outcome.done = outside + inside
      } catch let damage as BlockDamage {
        throw Mixing.BadCopy(path: heap.path(of: damage.name))
      } catch  where !(error is Mixing.BadCopy) {
        throw CofferError(error).adding("Nothing is lost, but the shuffle has to be run again.")
      }
      outcome.bytes = outcome.done * size
      return outcome
    }
  }

  static func validate(room size: Int) throws {
    guard (0...1 << 44).contains(size) else {
      throw CofferError(.invalid, "Room may be from 0 to 16 TiB. Choose a size in that range.")
    }
  }

  func requireSpace(for count: Int, in room: Room) throws {
    guard try files.freeSpace(at: room.top) / room.blockSize > count else {
      throw CofferError(
        .failed,
        "The disk does not have that much free space. Free some space, or choose less room.")
    }
  }

  func add(_ count: Int, to room: Room) throws {
    guard count > 0 else { return }
    try room.makeFolders()
    try requireSpace(for: count, in: room)
    var meter: Meter?
    try mix(room, adding: count) { total in
      meter = meter ?? Meter(monitor, total: total * room.blockSize)
      try meter?.advance(by: room.blockSize)
    } left: { path, error in
      monitor.tell(Self.unreadable(path, error).message)
    }
  }

  @discardableResult
  private func mix(
    _ room: Room, adding count: Int = 0, advance: (Int) throws -> Void,
    left: (FilePath, any Error) -> Void
  ) throws -> Int {
    try settling(room).after {
      try Mixing(room).run(adding: count, advance: advance, left: left)
    }
  }

  private func grow(by size: Int, missing: (_ blocks: Int, Room) throws -> Int) throws -> Int {
    try translatingErrors {
      try Self.validate(room: size)
      let heap = try keylessHeap()
      try provideRoom(in: heap)
      let unit = heap.geometry.blockSize
      let count = max(0, try missing((size + unit - 1) / unit, heap.room))
      try add(count, to: heap.room)
      return count * unit
    }
  }

  func keylessHeap() throws -> Heap { heap(try upgradedHeaders().headers[0].geometry) }

  private static func unreadable(_ path: FilePath, _ error: any Error) -> CofferError {
    let cause = error is Malformed ? .wrongSize : (error as? BlockDamage)?.cause
    return cause.map { CofferError(.damaged, "\(path) \($0.rawValue).", remedy: .verify) }
      ?? CofferError(error)
  }
}

extension Mixing.BadCopy: Classified {
  package var classified: CofferError {
    CofferError(
      .damaged, "The disk does not keep what is written to it: \(path) reads back wrong.",
      remedy: .copyToOtherDisk)
  }
}
