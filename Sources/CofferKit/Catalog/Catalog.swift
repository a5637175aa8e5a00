import CofferBlocks
import CofferCrypto
import CofferSystem

/// A vault's place in a store: the heap, and the keys to its own blocks there.
struct Storage: Sendable {
  let heap: Heap
  let keyring: Keyring
  let keys: BlockKeys

  init(heap: Heap, keyring: Keyring, cipher: Cipher) {
    self.heap = heap
    self.keyring = keyring
    keys = keyring.blockKeys(cipher: cipher)
  }

  func findRoots() throws -> [Block] { try heap.find(.root, of: keys) }

  func reader(fromDisk: Bool = false) -> StreamReader {
    StreamReader(heap, keys: keys, fromDisk: fromDisk)
  }

  func open(_ entry: Entry) throws -> OpenRecord { OpenRecord(try entry.record, keyring: keyring) }
}

/// A vault's records in memory, and how they stand on disk.
struct Catalog: Sendable {
  var tree = Tree()
  var search = SearchIndex()
  var slots: [Slot] = []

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
  /// The records purged since the last commit, of which no older state may remain.
  var purged: Set<Identifier> = []
  var isChanged = false

  /// Whether every record is here. If not, nothing may be removed for being unreferenced.
  var isComplete: Bool { lostSegments.isEmpty && lostRoots.isEmpty }

  /// Whether a commit was cut short, or two catalogs have met. Another commit settles either.
  var isUnsettled: Bool { isComplete && (!retired.isEmpty || roots.count > 2) }

  @discardableResult
  mutating func save(_ record: Record) -> Entry {
    let entry = Entry(record)
    tree.update(entry)
    search.update(entry)
    recent.insert(entry.id)
    if entry.presence == .purged { purged.insert(entry.id) }
    isChanged = true
    return entry
  }

  /// Every stream that a record names, from its history or the trash too.
  func streams() throws -> [(owner: Identifier, stream: StoredStream)] {
    try tree.entries.values.flatMap { entry in try entry.record.streams.map { (entry.id, $0) } }
  }

  func requireComplete(to action: String) throws {
    guard isComplete else {
      throw CofferError(
        .damaged,
        "Part of the catalog cannot be read, so it is not safe to \(action). "
          + CofferError.verifyAdvice)
    }
  }
}
