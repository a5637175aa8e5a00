import CofferBlocks
import CofferCrypto
import CofferSystem

/// Writing segments. Each of these returns the blocks that go.
///
/// Chapters have segments of their own, so that a change to a row never moves one.
extension Table {
  /// Writes anew the segments that hold an older state of an erased row, and no others, so that a
  /// purge needs little room. After a change of key it writes them all.
  mutating func foldErased(with packer: StreamPacker, _ storage: Storage) throws -> [BlockName] {
    defer { erased = [] }
    if hasSegments(before: storage.keyring.epoch) { needsRewrite = true }
    guard !needsRewrite else { return try fold(with: packer, storage) }
    let used = usedChapters
    return try rewrite([], with: packer, storage) { [erased] shelf in
      !erased.isEmpty && shelf.members.contains(where: erased.contains)
        || !shelf.chapters.allSatisfy { used.contains($0.id) }
    }
  }

  /// Moves the chapters that the root carries into segments, if they take more than `limit` bytes.
  mutating func foldChapters(over limit: Int, with packer: StreamPacker, _ storage: Storage) throws
    -> [BlockName]
  {
    let carried = unshelved(stored(recent).flatMap(\.chapters))
    guard carried.reduce(0, { $0 + $1.bytes.count }) > limit else { return [] }
    return try shelve(carried, with: packer, storage)
  }

  /// Moves the recent rows into segments, writing only those segments that they touch and any that
  /// has room to spare.
  mutating func fold(with packer: StreamPacker, _ storage: Storage) throws -> [BlockName] {
    let (capacity, isAll) = (storage.heap.geometry.capacity, needsRewrite)
    needsRewrite = false
    return try rewrite(isAll ? recent.union(rows.keys) : recent, with: packer, storage) {
      [recent] shelf in
      isAll || !shelf.members.isEmpty && shelf.segment.stream.size < capacity / 2
        || shelf.members.contains(where: recent.contains)
    }
  }

  private var usedChapters: Set<Identifier> {
    Set(stored(Set(segments.flatMap(\.chapters).map(\.owner))).flatMap(\.chapters).map(\.id))
  }

  private mutating func rewrite(
    _ new: Set<Identifier>, with packer: StreamPacker, _ storage: Storage,
    segmentsWhere isGoing: (Shelf) -> Bool
  ) throws -> [BlockName] {
    let used = usedChapters
    let going = take(where: isGoing)
    let moving = new.union(going.flatMap(\.members))
    let own = stored(moving)
    let staying = going.flatMap(\.chapters).filter { used.contains($0.id) }
    let chapters = unshelved(staying + own.flatMap(\.chapters))
    for group in own.grouped(for: storage, by: \.bytes.count) {
      let segment = try Segment(group.map(\.bytes), keyring: storage.keyring, packer: packer)
      segments.append((segment, group.map(\.id), []))
    }
    recent.subtract(moving)
    return try Self.blocks(of: going) + shelve(chapters, with: packer, storage)
  }

  /// A few chapters join those of a segment that has room to spare.
  private mutating func shelve(_ new: [Chapter], with packer: StreamPacker, _ storage: Storage)
    throws -> [BlockName]
  {
    guard !new.isEmpty else { return [] }
    var room = storage.heap.geometry.capacity * 7 / 8 - new.reduce(0) { $0 + $1.bytes.count }
    let going = take { shelf in
      guard shelf.members.isEmpty, shelf.segment.stream.size <= room else { return false }
      room -= shelf.segment.stream.size
      return true
    }
    for group in (going.flatMap(\.chapters) + new).grouped(for: storage, by: \.bytes.count) {
      let segment = try Segment(group.map(\.bytes), keyring: storage.keyring, packer: packer)
      segments.append((segment, [], group))
    }
    return Self.blocks(of: going)
  }

  private mutating func take(where isGoing: (Shelf) -> Bool) -> [Shelf] {
    var going: [Shelf] = []
    segments.removeAll { shelf in
      guard isGoing(shelf) else { return false }
      going.append(shelf)
      return true
    }
    return going
  }

  private static func blocks(of shelves: [Shelf]) -> [BlockName] {
    shelves.flatMap { Set($0.segment.stream.blocks).sorted() }
  }
}

extension Array {
  /// In runs that each fit a block as a segment, unless one element is larger than that.
  fileprivate func grouped(for storage: Storage, by size: (Element) -> Int) -> [[Element]] {
    var (groups, filled) = ([[Element]](), 0)
    for element in self {
      // Eight bytes allow for the row's length, and eight for the count before all of them.
      let isFull =
        StoredStream.sealedSize(of: filled + size(element) + 16) > storage.heap.geometry.capacity
      if isFull || groups.isEmpty {
        groups.append([])
        filled = 0
      }
      groups[groups.count - 1].append(element)
      filled += size(element) + 8
    }
    return groups
  }
}
