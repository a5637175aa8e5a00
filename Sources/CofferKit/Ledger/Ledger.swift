import CofferBlocks
import CofferCrypto
import CofferSystem

/// Records as they are stored, and how they stand in their roots and segments.
struct Ledger: Sendable {
  var storage: Storage
  var entries: [Identifier: Entry] = [:]
  var slots: [Slot] = []
  /// The marks of the devices that keep a local ledger in this store.
  var devices: [Identifier] = []
  var remotes: [Remote] = []
  var generation = 0

  /// The segments that were read, with the ids of the records in each.
  var segments: [(segment: Segment, members: [Identifier])] = []
  /// The records that the root carries itself.
  var recent: Set<Identifier> = []
  /// Both copies of each root in force.
  var roots: [BlockName] = []
  /// The root blocks that are in the store. While they are the same, nothing has been committed.
  var listing: [BlockName] = []
  /// The blocks that should be gone, and are still there.
  var retired: [BlockName] = []
  /// All that the roots on disk retire, including what seems to be gone.
  var retiredOnDisk: [BlockName] = []

  /// Segments of which neither copy can be read. They stay listed, in case a backup has them.
  var lostSegments: [Segment] = []
  /// Roots that cannot be read, and may be newer than those that can.
  var lostRoots: [BlockName] = []
  /// Damage that a second copy made up for.
  var damage: Set<BlockDamage> = []

  /// Whether the next commit must write every segment anew.
  var needsRewrite = false
  /// The records changed since the last commit of which no older state may remain.
  var purged: Set<Identifier> = []
  var isChanged = false

  /// An empty one, not yet on the disk.
  init(in storage: Storage) { self.storage = storage }

  /// Whether every record is here. If not, nothing may be removed for being unreferenced.
  var isComplete: Bool { lostSegments.isEmpty && lostRoots.isEmpty }

  /// Whether a commit was cut short, or two ledgers have met. Another commit settles either.
  var isUnsettled: Bool { isComplete && (!retired.isEmpty || roots.count > 2) }

  /// Whether nothing has been committed since this was read.
  var isCurrent: Bool {
    get throws { try !listing.isEmpty && listing == storage.findRoots().map(\.name) }
  }

  @discardableResult
  mutating func save(_ record: Record) -> Entry { save(Entry(record)) }

  @discardableResult
  mutating func save(_ entry: Entry) -> Entry {
    entries[entry.id] = entry
    recent.insert(entry.id)
    if entry.presence == .purged { purged.insert(entry.id) }
    isChanged = true
    return entry
  }

  /// Every stream that a record names, from its history or the trash too. It takes no folder's key.
  func streams() throws -> [(owner: Identifier, stream: StoredStream)] {
    try entries.values.filter(\.hasStreams).flatMap { entry in
      try entry.record.streams.map { (entry.id, $0) }
    }
  }

  func dataBlocks() throws -> Set<BlockName> { Set(try streams().flatMap(\.stream.blocks)) }

  var segmentBlocks: Set<BlockName> { Set(segments.flatMap(\.segment.stream.blocks)) }

  /// Gives each stream of a record the extents that `place` returns. This is not an edit.
  mutating func relocate(_ owner: Identifier, _ place: (StoredStream) throws -> [Extent]) throws {
    guard let old = try entries[owner]?.record else { return }
    var record = old
    for index in record.streams.indices {
      record.streams[index].relocate(to: try place(record.streams[index]))
    }
    if record != old { save(record) }
  }

  /// Has the next commit remove the slots of some purposes.
  mutating func retireSlots(of purposes: [Slot.Purpose]) {
    let going = slots.filter { purposes.contains($0.purpose) }
    slots.removeAll(where: going.contains)
    retired += going.flatMap(\.copies)
    if !going.isEmpty { isChanged = true }
  }
}
