import CofferBlocks
import CofferCrypto
import CofferSystem

extension Ledger {
  /// Reads the roots in force and their segments, merging them if there are several. The caller
  /// holds the catalog lock.
  init(reading storage: Storage) throws {
    self.init(in: storage)
    let blocks = try storage.findRoots()
    listing = blocks.map(\.name)
    let all = try readRoots(blocks)
    let obsolete = Set(all.flatMap(\.retired))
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

    var contents = try readSegments(of: heads)
    lostSegments = heads.flatMap(\.segments).filter { contents[$0.stream.id] == nil }
    // An older root that a crash left behind may still have what a lost segment held.
    let sources = lostSegments.isEmpty ? heads : all
    if sources.count > heads.count { contents = try readSegments(of: sources) }
    try assemble(sources, contents)
    let revoked = heads.count > 1 ? try dropRevokedSlots(newest: newest) : []

    let inUse = Set(
      roots + slots.flatMap(\.copies)
        + (segments.map(\.segment) + lostSegments).flatMap(\.stream.blocks))
    retired = try Set(heads.flatMap(\.retired) + revoked).union(listing).subtracting(inUse)
      .subtracting(
        lostRoots
      )
      .filter(storage.heap.contains).sorted()
    // A crash between the two copies of a root leaves the root before it, and is no damage.
    if retired.isEmpty {
      damage.formUnion(roots.filter { !listing.contains($0) }.map { BlockDamage($0, .missing) })
    }
  }

  /// The ledger of one root of a remote or an archive.
  init(of root: Root, in storage: Storage) throws {
    self.init(in: storage)
    (roots, slots) = (root.copies, root.slots)
    let contents = try readSegments(of: [root])
    lostSegments = root.segments.filter { contents[$0.stream.id] == nil }
    try assemble([root], contents)
  }

  /// An old backup that is copied over the store brings back its slots. A recovery phrase, a PIN or
  /// a fingerprint that has been ended since must stay so. Returns their blocks.
  private mutating func dropRevokedSlots(newest: Root) throws -> [BlockName] {
    guard isComplete else { return [] }
    let stamp = try recoveryRecipient?.stamp(in: storage.keyring.epoch)
    let revoked = slots.filter {
      $0.purpose == .recovery
        ? $0.stamp != stamp : $0.purpose != .password && !newest.slots.contains($0)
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

  /// The entries of each segment that can be read, by its stream's id.
  private mutating func readSegments(of roots: [Root]) throws -> [Identifier:
    [Entry]]
  {
    let wanted = Dictionary(roots.flatMap(\.segments).map { ($0.stream.id, $0) }) { first, _ in
      first
    }
    .values.sorted { $0.stream.id < $1.stream.id }
    let results = try wanted.parallelMap { [storage] segment -> ([Entry], Set<BlockDamage>)? in
      let reader = storage.reader()
      do {
        return (try segment.entries(keyring: storage.keyring, reader: reader), reader.damage)
      } catch is BlockDamage {
        return nil
      }
    }
    var contents: [Identifier: [Entry]] = [:]
    segments = []
    for case (let segment, let (entries, passed)?) in zip(wanted, results) {
      contents[segment.stream.id] = entries
      segments.append((segment, entries.map(\.id)))
      damage.formUnion(passed)
    }
    return contents
  }

  private mutating func assemble(_ sources: [Root], _ contents: [Identifier: [Entry]]) throws {
    var isMerged = sources.count > 1
    func merged(_ a: Entry, _ b: Entry) throws -> Entry {
      isMerged = true
      if a.bytes.compare(b.bytes) == 0 { return a }
      var record = try a.record
      record.merge(try b.record)
      return Entry(record)
    }
    var all: [Identifier: Entry] = [:]
    for root in sources {
      let stored = root.segments.flatMap { contents[$0.stream.id] ?? [] }
      var own = [Identifier: Entry](minimumCapacity: stored.count + root.records.count)
      try own.merge(stored.lazy.map { ($0.id, $0) }, uniquingKeysWith: merged)
      for bytes in root.records {
        let entry = try Entry(decoding: bytes)
        own[entry.id] = entry
        recent.insert(entry.id)
      }
      if all.isEmpty { all = own } else { try all.merge(own, uniquingKeysWith: merged) }
    }
    entries = all
    needsRewrite = isMerged
  }
}

extension CofferError {
  static let noRoot = CofferError(
    .damaged,
    "The password is right, but both copies of the vault's root are damaged or missing. "
      + "Copy the store's files back from a backup.")

  static let rekeyed = CofferError(
    .locked, "The vault has been given a new key. Run 'coffer unlock' with its new password.")
}
