import CofferBlocks
import CofferCrypto
import CofferModel
import CofferSystem

/// Records as they are stored, with the slots and the remotes that go with them.
///
/// No field can be set from outside this module. A record is only ever merged into the one that is
/// there, so nothing can drop an edit without a deletion that names it; and only the holder of a
/// ``WriteAccess`` can put a change on the disk.
package struct Ledger: Sendable {
  package internal(set) var storage: Storage
  var records = Table<Entry>()
  /// Whatever changes a row of `records` tells it, or replaces it.
  var blockIndex = BlockIndex()
  var memoTable = Table<Memo>()
  package internal(set) var slots: [Slot] = []
  /// The marks of the devices that keep a local ledger in this store.
  package internal(set) var devices: [Identifier] = []
  package internal(set) var remotes: [Remote] = []
  package internal(set) var peers: [Peer] = []
  var generation = 0

  /// Both copies of each root in force.
  package internal(set) var roots: [BlockName] = []
  /// The root blocks that are in the store. While they are the same, nothing has been committed.
  var listing: [BlockName] = []
  /// The blocks that should be gone, and are still there.
  package internal(set) var retired: [BlockName] = []
  /// All that the roots on disk retire, including what seems to be gone.
  package internal(set) var retiredOnDisk: [BlockName] = []

  /// Roots that cannot be read, and may be newer than those that can.
  package internal(set) var lostRoots: [BlockName] = []
  /// Damage that a second copy made up for.
  package internal(set) var damage: Set<BlockDamage> = []
  package internal(set) var isChanged = false

  /// What is to go into ``looseBlocks`` with the next commit.
  var newsOfBlocks: [BlockName: LooseBlocks.Use?] = [:]

  /// The rows of its segments that an outline leaves out.
  var passedOver: [Identifier] = []

  /// An empty one, not yet on the disk.
  package init(in storage: Storage) { self.storage = storage }

  // MARK: Reading

  package var entries: [Identifier: Entry] { records.rows }
  package var memos: [Identifier: Memo] { memoTable.rows }

  /// Those that hold records, which are all that sync and archives carry.
  package var segments: [Segment] { records.segments.map(\.segment) }
  package var segmentBlocks: Set<BlockName> { records.blocks }
  /// The blocks of those, and of the segments that hold memos.
  package var catalogBlocks: Set<BlockName> { records.blocks.union(memoTable.blocks) }
  /// The ids of the records in each segment. Changing those of one together rewrites it once.
  package var recordsBySegment: [[Identifier]] { records.segments.map(\.members) }
  /// Those that the root carries. A segment may have an earlier state of one.
  package var recentRecords: [Identifier] { Array(records.recent) }
  /// The blocks of the segments of which neither copy can be read.
  package var lostBlocks: [BlockName] { (records.lost + memoTable.lost).flatMap(\.stream.blocks) }

  /// Whether every record is here. If not, nothing may be removed for being unreferenced.
  package var isComplete: Bool {
    records.isComplete && memoTable.isComplete && lostRoots.isEmpty
  }

  /// Whether a commit was cut short, or two ledgers have met. Another commit settles either.
  package var isUnsettled: Bool { isComplete && (!retired.isEmpty || roots.count > 2) }

  /// Whether nothing has been committed since this was read.
  package var isCurrent: Bool {
    get throws { try !listing.isEmpty && listing == storage.findRoots().map(\.name) }
  }

  /// That of a root with just these records.
  package var digest: Identifier { records.listing.digest(in: storage.keyring.epoch) }

  /// A root for a remote or an archive: without all that is this store's alone.
  package func exportedRoot(as copies: [Block], slots: [Slot]) -> Root {
    Root(copies: copies.map(\.name), slots: slots, peers: peers, records: records.listing)
  }

  /// Whether a holder of an earlier key could seal another segment in place of one of these.
  package var hasSegmentsOfEarlierKey: Bool { records.hasSegments(before: storage.keyring.epoch) }

  /// A copy in which the segments and slots that are needed stay readable, whatever is committed meanwhile.
  package func pinned(where isNeeded: (BlockName) -> Bool) throws -> Ledger {
    var ledger = self
    let names = segmentBlocks.union(slots.flatMap(\.copies)).filter(isNeeded)
    ledger.storage = storage.reading(from: try storage.heap.pinning(names))
    return ledger
  }

  // MARK: Changing records

  /// Merges a record into the one of its id, and returns what is then stored. Its notes take the
  /// place of that one's.
  @discardableResult
  package mutating func save(_ record: Record) throws -> Entry {
    guard let old = entries[record.id] else { return try put(Entry(record), erasing: false) }
    let before = try old.record
    var merged = before
    if record.hasOpenChanges { merged.notes = [] }
    merged.merge(record)
    noteBlocks(leaving: before, for: merged, as: .unknown)
    return try put(Entry(merged), erasing: merged.hasErased(from: before))
  }

  /// Gives each stream of a record the extents that `place` returns. This is not an edit.
  package mutating func relocate(_ owner: Identifier, _ place: (StoredStream) throws -> [Extent])
    throws
  {
    guard let old = try entries[owner]?.record else { return }
    var record = old
    for index in record.streams.indices {
      record.streams[index].relocate(to: try place(record.streams[index]))
    }
    record.dropUnusedDigests()
    if record != old { try put(Entry(record), erasing: false) }
  }

  /// Notes digests of blocks in which the streams of a record lie. This is not an edit.
  package mutating func note(_ digests: [BlockDigest], in owner: Identifier) throws {
    guard var record = try entries[owner]?.record else { return }
    record.add(digests)
    record.dropUnusedDigests()
    try put(Entry(record), erasing: false)
  }

  package mutating func remember(_ memo: Memo) {
    memoTable.put(memo)
    isChanged = true
  }

  package mutating func forget(memo id: Identifier) {
    guard let memo = memos[id] else { return }
    if let record = try? memo.copy?.entry.record {
      noteBlocks(leaving: record, for: nil, as: .leftElsewhere)
    }
    memoTable.remove(id)
    isChanged = true
  }

  @discardableResult
  mutating func put(_ entry: Entry, erasing: Bool) throws -> Entry {
    guard !entry.isSame(as: entries[entry.id]) else { return entry }
    try blockIndex.replace(entries[entry.id], with: entry)
    records.put(entry, erasing: erasing)
    isChanged = true
    return entry
  }

  // MARK: Changing what is this store's alone

  package mutating func setRemotes(_ new: [Remote]) {
    if new != remotes { (remotes, isChanged) = (new, true) }
  }

  package mutating func setDevices(_ marks: [Identifier]) {
    if marks != devices { (devices, isChanged) = (marks, true) }
  }

  /// Lists a slot that is in the store.
  package mutating func add(_ slot: Slot) {
    slots.append(slot)
    retired.removeAll(where: slot.copies.contains)
    isChanged = true
  }

  /// Has the next commit remove the slots of some purposes.
  package mutating func retireSlots(of purposes: [Slot.Purpose]) {
    let going = slots.filter { purposes.contains($0.purpose) }
    slots.removeAll(where: going.contains)
    retire(going.flatMap(\.copies))
  }

  /// Has the next commit remove slots or roots that no root lists.
  package mutating func retire(_ names: [BlockName]) {
    retired += names
    if !names.isEmpty { isChanged = true }
  }

  /// Takes back ``retire(_:)``.
  package mutating func reinstate(_ names: [BlockName]) {
    retired.removeAll(where: names.contains)
    isChanged = true
  }

  /// Has the next commit write a root, and with `segments` every segment too, whatever has changed.
  package mutating func renew(segments: Bool = false) {
    if segments { records.needsRewrite = true }
    if segments, !memoTable.segments.isEmpty { memoTable.needsRewrite = true }
    isChanged = true
  }

  /// Gives up the roots and segments that have no sound copy.
  package mutating func acceptLoss() throws {
    // So that the next sync reads again what it has merged before.
    for index in remotes.indices { remotes[index].view = RemoteView() }
    retire(lostRoots + lostBlocks)
    if !records.stranded.isEmpty { (isChanged, blockIndex) = (true, BlockIndex()) }
    try records.acceptLoss { try Entry(Self.merged($0, $1).record) }
    (lostRoots, memoTable.lost) = ([], [])
  }
}
