import CofferBlocks
import CofferCrypto
import CofferSystem

/// What a ``Table`` stores.
package protocol Row: AnyObject, Sendable {
  var id: Identifier { get }
  var bytes: ArraySlice<UInt8> { get }
  init(decoding bytes: ArraySlice<UInt8>) throws
}

extension Row {
  package func isSame(as other: Self?) -> Bool {
    other.map { $0.bytes.count == bytes.count && $0.bytes.compare(bytes) == 0 } ?? false
  }
}

/// Rows, and how they are stored: most in segments, and those changed since then in the root.
struct Table<Element: Row>: Sendable {
  var rows: [Identifier: Element] = [:]
  /// The segments that were read, with the ids of the rows in each.
  var segments: [(segment: Segment, members: [Identifier])] = []
  /// Segments of which neither copy can be read. They stay listed, in case a backup has them.
  var lost: [Segment] = []
  /// The rows that the root carries itself.
  var recent: Set<Identifier> = []
  /// The rows of which no older state may remain in a segment.
  var erased: Set<Identifier> = []
  /// Whether the last root holds something that must not remain.
  var hasErased = false
  /// Whether the next commit must write every segment anew.
  var needsRewrite = false

  var blocks: Set<BlockName> { Set(segments.flatMap(\.segment.stream.blocks)) }

  var listing: Root.Listing {
    Root.Listing(
      segments: segments.map(\.segment) + lost, rows: recent.sorted().compactMap { rows[$0]?.bytes }
    )
  }

  func hasSegments(before epoch: Identifier) -> Bool {
    segments.contains { $0.segment.key.epoch != epoch }
  }

  /// How many bytes the root spends on rows.
  var recentSize: Int { recent.reduce(0) { $0 + (rows[$1]?.bytes.count ?? 0) + 2 } }

  mutating func put(_ row: Element, erasing: Bool = false) {
    rows[row.id] = row
    recent.insert(row.id)
    if erasing { erase(row.id) }
  }

  mutating func remove(_ id: Identifier) {
    rows[id] = nil
    recent.remove(id)
    erase(id)
  }

  private mutating func erase(_ id: Identifier) {
    erased.insert(id)
    hasErased = true
  }

  /// Writes anew the segments that hold an older state of an erased row, and no others, so that a
  /// purge needs little room. After a change of key it writes them all. Returns the blocks that go.
  mutating func foldErased(with packer: StreamPacker, _ storage: Storage) throws -> [BlockName] {
    defer { erased = [] }
    if hasSegments(before: storage.keyring.epoch) { needsRewrite = true }
    guard !needsRewrite else { return try fold(with: packer, storage) }
    guard !erased.isEmpty else { return [] }
    return try rewrite([], with: packer, storage) { [erased] in
      $1.contains(where: erased.contains)
    }
  }

  /// Moves the recent rows into segments, writing only those segments that they touch and any that
  /// has room to spare. Returns the blocks that go.
  mutating func fold(with packer: StreamPacker, _ storage: Storage) throws -> [BlockName] {
    let (capacity, isAll) = (storage.heap.geometry.capacity, needsRewrite)
    needsRewrite = false
    return try rewrite(isAll ? Set(rows.keys) : recent, with: packer, storage) { [recent] in
      isAll || $0.stream.size < capacity / 2 || $1.contains(where: recent.contains)
    }
  }

  private mutating func rewrite(
    _ new: Set<Identifier>, with packer: StreamPacker, _ storage: Storage,
    segmentsWhere isGoing: (Segment, _ members: [Identifier]) -> Bool
  ) throws -> [BlockName] {
    var (moving, retired, kept) = (new, [BlockName](), segments)
    kept.removeAll { segment, members in
      guard isGoing(segment, members) else { return false }
      moving.formUnion(members)
      retired += Set(segment.stream.blocks).sorted()
      return true
    }
    var group: [Element] = []
    var size = 0
    func endGroup() throws {
      guard !group.isEmpty else { return }
      let segment = try Segment(group.map(\.bytes), keyring: storage.keyring, packer: packer)
      kept.append((segment, group.map(\.id)))
      (group, size) = ([], 0)
    }
    for row in moving.compactMap({ rows[$0] }) {
      // Eight bytes allow for the row's length, and eight for the count before all of them.
      if StoredStream.sealedSize(of: size + row.bytes.count + 16) > storage.heap.geometry.capacity {
        try endGroup()
      }
      group.append(row)
      size += row.bytes.count + 8
    }
    try endGroup()
    segments = kept
    recent.subtract(moving)
    return retired
  }
}

// MARK: Reading

extension Table {
  /// The rows of each segment that can be read, by its stream's id.
  typealias Contents = [Identifier: [Element]]

  /// Reads the segments of some listings. Returns their rows, and adds what a second copy made up
  /// for to `damage`.
  mutating func readSegments(
    of listings: [Root.Listing], in storage: Storage, noting damage: inout Set<BlockDamage>
  ) throws -> Contents {
    let wanted = Dictionary(listings.flatMap(\.segments).map { ($0.stream.id, $0) }) { first, _ in
      first
    }
    .values.sorted { $0.stream.id < $1.stream.id }
    let results = try wanted.parallelMap { segment -> ([Element], Set<BlockDamage>)? in
      let reader = storage.reader()
      do {
        return (try segment.rows(keyring: storage.keyring, reader: reader), reader.damage)
      } catch is BlockDamage {
        return nil
      }
    }
    var contents: Contents = [:]
    segments = []
    for case (let segment, let (rows, passed)?) in zip(wanted, results) {
      contents[segment.stream.id] = rows
      segments.append((segment, rows.map(\.id)))
      damage.formUnion(passed)
    }
    return contents
  }

  /// The rows of one listing. Those that it carries stand in place of the segments' own.
  mutating func rows(
    of listing: Root.Listing, _ contents: Contents, merge: (Element, Element) throws -> Element
  ) throws -> [Identifier: Element] {
    let stored = listing.segments.flatMap { contents[$0.stream.id] ?? [] }
    var own = [Identifier: Element](minimumCapacity: stored.count + listing.rows.count)
    try own.merge(stored.lazy.map { ($0.id, $0) }) {
      needsRewrite = true
      return try merge($0, $1)
    }
    for bytes in listing.rows {
      let row = try Element(decoding: bytes)
      own[row.id] = row
      recent.insert(row.id)
    }
    return own
  }
}
