import CofferBlocks
import CofferCrypto
import CofferSystem

extension Table {
  /// What a segment or a root holds.
  struct Content: Sendable {
    var rows: [Element] = []
    var chapters: [Chapter] = []
    /// The rows that name chapters, and so wait until all are read.
    var waiting: [Stored] = []
    var passedOver: [Identifier] = []

    /// With only some of its rows, which are copied so that the rest need not stay in memory.
    init(_ all: [ArraySlice<UInt8>], passingOver passOver: Filter) throws {
      var (kept, ids) = ([ArraySlice<UInt8>](), [Identifier]())
      for bytes in all {
        if let id = try passOver(bytes) { ids.append(id) } else { kept.append(Array(bytes)[...]) }
      }
      try self.init(kept)
      passedOver = ids
    }

    init(_ all: [ArraySlice<UInt8>]) throws {
      rows.reserveCapacity(all.count)
      for bytes in all {
        if let chapter = try Chapter(row: bytes) {
          chapters.append(chapter)
          continue
        }
        do {
          rows.append(try Element(row: bytes) { _ in throw Chapter.Missing() })
        } catch is Chapter
          .Missing
        {
          waiting.append(Stored(id: try Identifier(decoding: bytes.prefix(16)), bytes: bytes))
        }
      }
    }

    var members: [Identifier] { rows.map { $0.id } + waiting.map(\.id) }
  }

  /// Gives the id of a row that is not wanted.
  typealias Filter = @Sendable (ArraySlice<UInt8>) throws -> Identifier?

  /// That of each segment that can be read, by its stream's id.
  typealias Contents = [Identifier: Content]

  /// Reads the segments of some listings. Returns their rows, and adds what a second copy made up
  /// for to `damage`.
  mutating func readSegments(
    of listings: [Root.Listing], in storage: Storage, noting damage: inout Set<BlockDamage>,
    passingOver filter: Filter? = nil
  ) throws -> Contents {
    let wanted = Dictionary(listings.flatMap(\.segments).map { ($0.stream.id, $0) }) { first, _ in
      first
    }
    .values.sorted { $0.stream.id < $1.stream.id }
    // Each core has one reader, and so one set of buffers.
    let shares = (0..<min(coreCount, wanted.count)).map { first in
      stride(from: first, to: wanted.count, by: coreCount).map { wanted[$0] }
    }
    let results = try shares.parallelMap { try Self.read($0, in: storage, passingOver: filter) }
    let read = results.flatMap(\.read).sorted {
      $0.shelf.segment.stream.id < $1.shelf.segment.stream.id
    }
    segments = read.map(\.shelf)
    damage.formUnion(results.flatMap(\.damage))
    return Dictionary(uniqueKeysWithValues: read.map { ($0.shelf.segment.stream.id, $0.content) })
  }

  /// It leaves out those of which neither copy can be read.
  private static func read(_ segments: [Segment], in storage: Storage, passingOver filter: Filter?)
    throws -> (read: [(shelf: Shelf, content: Content)], damage: Set<BlockDamage>)
  {
    let reader = storage.reader()
    var (read, damage) = ([(shelf: Shelf, content: Content)](), Set<BlockDamage>())
    for segment in segments {
      let rows: [ArraySlice<UInt8>]
      do { rows = try segment.rows(keyring: storage.keyring, reader: reader) } catch is BlockDamage
      {
        continue
      }
      let content = try filter.map { try Content(rows, passingOver: $0) } ?? Content(rows)
      read.append(((segment, content.members, content.chapters), content))
      damage.formUnion(reader.damage)
    }
    return (read, damage)
  }

  /// The rows of one listing. Those that it carries stand in place of the segments' own.
  mutating func rows(
    of listing: Root.Listing, _ contents: Contents, merge: (Element, Element) throws -> Element
  ) throws -> [Identifier: Element] {
    let (stored, carried) = (
      listing.segments.compactMap { contents[$0.stream.id] }, try Content(listing.rows)
    )
    var own = [Identifier: Element](
      minimumCapacity: stored.reduce(listing.rows.count) { $0 + $1.rows.count })
    var hasRepeats = false
    func add(_ row: Element) throws {
      guard let other = own.updateValue(row, forKey: row.id) else { return }
      (own[row.id], hasRepeats) = (try merge(other, row), true)
    }
    for content in stored { try content.rows.forEach(add) }
    let replaced = Set(carried.members)
    for id in replaced { own[id] = nil }
    try carried.rows.forEach(add)
    recent.formUnion(replaced)

    let all = (stored + [carried]).flatMap(\.chapters)
    let chapters = Dictionary(all.map { ($0.id, $0) }) { first, _ in first }
    for var part in stored.flatMap(\.waiting).filter({ !replaced.contains($0.id) })
      + carried.waiting
    {
      var isWhole = true
      let row = try Element(row: part.bytes) { id in
        isWhole = isWhole && chapters[id] != nil
        return chapters[id]
      }
      if isWhole {
        try add(row)
      } else {
        part.chapters = all.filter { $0.owner == part.id }
        stranded.append(part)
      }
    }
    if hasRepeats { needsRewrite = true }
    return own
  }
}
