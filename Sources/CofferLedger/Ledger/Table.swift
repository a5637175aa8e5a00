import CofferBlocks
import CofferCrypto
import CofferSystem

/// What a ``Table`` stores.
protocol Row: AnyObject, Sendable {
  var id: Identifier { get }
  var bytes: ArraySlice<UInt8> { get }
  /// Those that its bytes name, which are stored as further rows.
  var chapters: [Chapter] { get }
  init(row bytes: ArraySlice<UInt8>, find: Chapter.Lookup) throws
}

extension Row {
  func isSame(as other: Self?) -> Bool {
    other.map { $0.bytes.count == bytes.count && $0.bytes.compare(bytes) == 0 } ?? false
  }
}

/// Rows, and how they are stored: most in segments, and those changed since then in the root.
struct Table<Element: Row>: Sendable {
  /// A segment that has been read, with the ids of its rows, and its chapters.
  typealias Shelf = (segment: Segment, members: [Identifier], chapters: [Chapter])

  /// A row as it is stored, and as many of its chapters as are here.
  struct Stored {
    let id: Identifier
    let bytes: ArraySlice<UInt8>
    var chapters: [Chapter] = []
  }

  var rows: [Identifier: Element] = [:]
  var segments: [Shelf] = []
  /// Segments of which neither copy can be read. They stay listed, in case a backup has them.
  var lost: [Segment] = []
  /// Rows that lack a chapter. They stay as they are for the same reason, and are not among ``rows``.
  var stranded: [Stored] = []
  /// The rows that the root carries itself, with those of their chapters that are in no segment.
  var recent: Set<Identifier> = []
  /// The rows of which no older state may remain in a segment.
  var erased: Set<Identifier> = []
  /// Whether the last root holds something that must not remain.
  var hasErased = false
  /// Whether the next commit must write every segment anew.
  var needsRewrite = false

  var blocks: Set<BlockName> { Set(segments.flatMap(\.segment.stream.blocks)) }
  var isComplete: Bool { lost.isEmpty && stranded.isEmpty }

  var listing: Root.Listing {
    Root.Listing(segments: segments.map(\.segment) + lost, rows: carried(recent.sorted()))
  }

  func hasSegments(before epoch: Identifier) -> Bool {
    segments.contains { $0.segment.key.epoch != epoch }
  }

  /// How many bytes the root spends on rows.
  var recentSize: Int { carried(recent).reduce(0) { $0 + $1.count + 2 } }

  private func carried(_ ids: some Collection<Identifier>) -> [ArraySlice<UInt8>] {
    let own = stored(ids)
    return own.map(\.bytes) + unshelved(own.flatMap(\.chapters)).map(\.bytes)
  }

  func stored(_ ids: some Collection<Identifier>) -> [Stored] {
    ids.compactMap { rows[$0] }.map { Stored(id: $0.id, bytes: $0.bytes, chapters: $0.chapters) }
      + stranded.filter { ids.contains($0.id) }
  }

  /// Those that are in no segment, each once.
  func unshelved(_ wanted: [Chapter]) -> [Chapter] {
    guard !wanted.isEmpty else { return [] }
    var known = Set(segments.flatMap(\.chapters).map(\.id))
    return wanted.filter { known.insert($0.id).inserted }
  }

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

  /// Gives up the lost segments. A row that lacks a chapter keeps the rest.
  mutating func acceptLoss(merge: (Element, Element) throws -> Element) throws {
    for part in stranded {
      let row = try Element(row: part.bytes) { id in part.chapters.first { $0.id == id } }
      put(try merge(rows[row.id] ?? row, row), erasing: true)
    }
    (lost, stranded) = ([], [])
  }

  private mutating func erase(_ id: Identifier) {
    erased.insert(id)
    hasErased = true
  }
}
