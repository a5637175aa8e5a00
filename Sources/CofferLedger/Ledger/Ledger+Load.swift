import CofferBlocks
import CofferCrypto
import CofferModel
import CofferSystem

extension Ledger {
  /// Reads the roots in force and their segments, merging them if there are several. The caller
  /// holds the catalog lock.
  package init(reading storage: Storage) throws {
    try self.init(reading: storage, passingOver: nil)
  }

  init(reading storage: Storage, passingOver filter: Table<Entry>.Filter?) throws {
    self.init(in: storage)
    let blocks = try storage.findRoots()
    listing = blocks.map(\.name)
    // A remote that has been copied to be a store may hold roots that a thief has written.
    var all = try readRoots(blocks.filter { $0.epoch == storage.keyring.epoch })
    let isOfRemote = !all.isEmpty && all.allSatisfy(\.isOfRemote)
    let earlier = blocks.filter { $0.epoch != storage.keyring.epoch }
    if !isOfRemote { all += try readRoots(earlier) }
    let ignored = isOfRemote ? earlier.map(\.name) : []
    let obsolete = Set(all.flatMap(\.retired) + ignored)
    let heads = all.filter { obsolete.isDisjoint(with: $0.copies) }
      .sorted { $0.generation > $1.generation }
    guard try !storage.isBehind(ignoring: obsolete) else { throw CofferError.rekeyed }
    guard let newest = heads.first else { throw CofferError.noRoot }
    (generation, remotes) = (newest.generation, newest.remotes)
    roots = heads.flatMap(\.copies)
    retiredOnDisk = heads.flatMap(\.retired)
    lostRoots = listing.filter { !roots.contains($0) && !obsolete.contains($0) }
      .filter { name in !all.contains { $0.copies.contains(name) } }
    for slot in heads.flatMap(\.slots) where !slots.contains(slot) { slots.append(slot) }
    devices = Set(heads.flatMap(\.devices)).sorted()

    try assemble(heads, orElse: all, passingOver: filter)
    let revoked = heads.count > 1 ? try dropRevokedSlots(newest: newest) : []

    let inUse = catalogBlocks.union(roots + slots.flatMap(\.copies) + lostBlocks + lostRoots)
    retired = try Set(heads.flatMap(\.retired) + revoked).union(listing).subtracting(inUse)
      .filter(storage.heap.contains).sorted()
    // A crash between the two copies of a root leaves the root before it, and is no damage.
    if retired.isEmpty {
      damage.formUnion(roots.filter { !listing.contains($0) }.map { BlockDamage($0, .missing) })
    }
  }

  /// The ledger of one root of a remote or an archive.
  package init(of root: Root, in storage: Storage) throws {
    self.init(in: storage)
    (roots, slots) = (root.copies, root.slots)
    try assemble([root], orElse: [root])
  }

  /// One that holds some records and is in no store, such as the device-only items of an archive.
  package init(of loose: [Record], in storage: Storage) throws {
    self.init(in: storage)
    var entries = Dictionary(loose.map { ($0.id, Entry($0)) }) { first, _ in first }
    try migrate(&entries)
    records.rows = entries
  }

  /// An old backup that is copied over the store brings back its slots. A recovery phrase, a PIN or
  /// a fingerprint that has been ended since must stay so. Returns their blocks.
  private mutating func dropRevokedSlots(newest: Root) throws -> [BlockName] {
    guard isComplete else { return [] }
    let stamps = try phrases.map { $0.recipient.stamp(in: storage.keyring.epoch) }
    let revoked = slots.filter {
      $0.purpose == .recovery
        ? !stamps.contains($0.stamp) : $0.purpose != .password && !newest.slots.contains($0)
    }
    slots.removeAll(where: revoked.contains)
    return revoked.flatMap(\.copies)
  }

  /// Each root once, from its first sound copy.
  private mutating func readRoots(_ blocks: [Block]) throws -> [Root] {
    let reader = BlockReader(storage.heap)
    var found: [Root] = []
    for block in blocks where !found.contains(where: { $0.copies.contains(block.name) }) {
      do {
        found.append(try Root(decoding: reader.message(in: block)[...]))
      } catch let error as BlockDamage {
        damage.insert(error)
      }
    }
    return found
  }

  /// - Parameter older: Roots that a crash left behind may still have what a lost segment held.
  private mutating func assemble(
    _ heads: [Root], orElse older: [Root], passingOver filter: Table<Entry>.Filter? = nil
  ) throws {
    peers = Peer.merged(heads.flatMap(\.peers))
    var contents = try records.readSegments(
      of: heads.map(\.records), in: storage, noting: &damage, passingOver: filter)
    passedOver = contents.values.flatMap(\.passedOver)
    records.lost = heads.flatMap(\.segments).filter { contents[$0.stream.id] == nil }
    let sources = (records.lost.isEmpty ? heads : older).map(\.records)
    if sources.count > heads.count {
      contents = try records.readSegments(of: sources, in: storage, noting: &damage)
    }
    for listing in sources {
      var own = try records.rows(of: listing, contents, merge: Self.merged)
      try migrate(&own)
      if entries.isEmpty {
        records.rows = own
      } else {
        try records.rows.merge(own, uniquingKeysWith: Self.merged)
      }
    }
    if sources.count > 1 { records.needsRewrite = true }

    let notes = try memoTable.readSegments(of: heads.map(\.memos), in: storage, noting: &damage)
    memoTable.lost = heads.flatMap(\.memos.segments).filter { notes[$0.stream.id] == nil }
    for head in heads {
      let own = try memoTable.rows(of: head.memos, notes) { first, _ in first }
      memoTable.rows.merge(own) { first, _ in first }
    }
    if heads.count > 1 { memoTable.needsRewrite = true }
  }

  /// The next commit stores the result, and leaves no wrap of a key in its old place.
  private mutating func migrate(_ entries: inout [Identifier: Entry]) throws {
    let old = try entries.values.filter(\.needsMigration).map { try $0.record }
    for record in old { entries[record.id] = nil }
    for entry in try Format1.migrate(old).map(Entry.init) {
      entries[entry.id] = try entries[entry.id].map { try Self.merged($0, entry) } ?? entry
      // Until then an envelope can stay in its segment. A key is in none.
      if !entry.hasEnvelopes { records.recent.insert(entry.id) }
      records.erased.insert(entry.id)
    }
  }

  static func merged(_ a: Entry, _ b: Entry) throws -> Entry {
    guard !a.isSame(as: b) else { return a }
    var record = try a.record
    record.merge(try b.record)
    return Entry(record)
  }
}

extension CofferError {
  package static let noRoot = CofferError(.damaged, .noRoot)

  package static let rekeyed = CofferError(
    .locked, .rekeyed, remedy: .unlockWithNewPassword)
}
