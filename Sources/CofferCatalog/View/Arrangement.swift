import CofferCrypto
import CofferLedger
import CofferModel
import CofferSystem

/// The second half of drawing a tree from ledgers: where each record shows, given the locks. It
/// changes no record, and every device with the same keys comes to the same tree.
///
/// - A locked folder is never inside another. One that a merge has put there shows at the top.
/// - What is sealed under a key shows in that key's folder, whatever folder it names.
/// - Every key in use has a folder. If its own has gone, another stands in.
/// - What lies unsealed in a locked folder is hidden with the rest.
struct Arrangement {
  private(set) var visibility: Visibility
  private let snapshot: Snapshot
  private let protections: [Identifier: Protection]
  private let revivedMoves: [Entry]
  private var entries: [Identifier: Entry]
  private var lockedFolders: [Entry]
  private var places: [Identifier: Identifier] = [:]
  /// For each folder with a lock, and each plain one of the same path, the former.
  private var owners: [Identifier: Entry] = [:]

  init(_ shown: consuming Unsealing, of snapshot: Snapshot) {
    (self.snapshot, visibility, protections) = (snapshot, shown.visibility, shown.protections)
    (entries, lockedFolders, revivedMoves) = (
      shown.entries, shown.lockedFolders, shown.revivedMoves
    )
  }

  mutating func finish() throws -> Tree {
    var tree = Tree(entries, protections: protections)
    // Each correction can call for another, but only as many as there are rules.
    for _ in 0..<8 {
      findOwners(in: tree)
      let isWhole = try findHomes(in: tree)
      let moves = try misplaced(in: tree).filter { places[$0.key] != $0.value }
      if moves.isEmpty && isWhole { break }
      places.merge(moves) { $1 }
      tree = Tree(entries, protections: protections, places: places)
    }

    // A folder that has given up its lock stays for as long as something under its key does.
    var alive = Set(visibility.homes.values.filter { owners[$0] == nil })
    visibility.revived = try revivedFolders(in: tree)
    alive.formUnion(visibility.revived)
    let locks = owners.mapValues { folder in
      let isLive = folder.presence == .live || visibility.revived.contains(folder.id)
      let open =
        isLive ? folder.locks.lazy.compactMap { [snapshot] in snapshot.newestKeys[$0] }.first : nil
      return Tree.Lock(
        keys: (folder.locks + [open].compactMap(\.self)).withoutRepeats, openKey: open)
    }
    if try hide(in: tree, behind: locks)
      || alive.contains(where: { entries[$0]?.presence != .live })
    {
      tree = Tree(entries, protections: protections, places: places, alive: alive)
    }
    tree.locks = locks
    let holders = locks.filter(\.value.isOpen).keys + alive.filter { owners[$0] == nil }
    for entry in tree.descendants(of: holders) where protections[entry.id]?.lock == nil {
      if !tree.keys(inside: tree.parent(of: entry)).isEmpty { visibility.untidy.insert(entry.id) }
    }
    visibility.untidy = visibility.untidy.filter { entries[$0] != nil }
    return tree
  }

  // MARK: Locks and homes

  /// A plain folder with the path of a locked one is a part of that: the device that made it had
  /// not heard of the lock.
  private mutating func findOwners(in tree: Tree) {
    owners = Dictionary(lockedFolders.map { ($0.id, $0) }) { first, _ in first }
    for folder in lockedFolders {
      let parents = tree.folders(at: tree.path(of: folder).parent) + [tree.parent(of: folder)]
      let near =
        folder.presence == .live
        ? tree.children(of: parents, titled: folder.title)
        : tree.children(of: parents).filter {
          $0.title == folder.title && $0.presence == folder.presence
        }
      for twin in near
      where twin.isFolder && owners[twin.id] == nil && protections[twin.id]?.lock == nil {
        owners[twin.id] = folder
      }
    }
  }

  /// Returns false if it had to add a folder.
  private mutating func findHomes(in tree: Tree) throws -> Bool {
    visibility.homes = [:]
    for folder in lockedFolders.filter({ $0.presence == .live }) + lockedFolders {
      for key in folder.locks where visibility.homes[key] == nil {
        visibility.homes[key] = folder.id
      }
    }
    var isWhole = true
    for key in visibility.keysInUse.sorted() where visibility.homes[key] == nil {
      let kin = lockedFolders.first { $0.presence == .live && $0.locks.contains { isKin($0, key) } }
      if let kin {
        visibility.homes[key] = kin.id
        continue
      }
      let former = try snapshot.shared.entries[key]?.record.identifier(Field.home)
      if let folder = former.flatMap({ entries[$0] }), folder.isFolder, folder.isPlaced,
        owners[folder.id] == nil, !isGuarded(folder, in: tree)
      {
        visibility.homes[key] = folder.id
        continue
      }
      let folder = Entry(snapshot.standIn(for: key))
      (entries[folder.id], visibility.homes[key], isWhole) = (folder, folder.id, false)
      lockedFolders.append(folder)
      visibility.standIns.insert(folder.id)
    }
    return isWhole
  }

  /// Whether two keys have come of one protection, by changes of its password.
  private func isKin(_ a: Identifier, _ b: Identifier) -> Bool {
    a == b || snapshot.firstKey(of: a) == snapshot.firstKey(of: b)
  }

  /// Whether it is sealed, or inside a folder that is locked, sealed or hidden.
  private func isGuarded(_ entry: Entry, in tree: Tree) -> Bool {
    let above = Array(tree.ancestors(of: entry))
    return ([entry] + above).contains {
      protections[$0.id]?.lock != nil || visibility.hidden[tree.wantedParent(of: $0)] != nil
    } || above.contains { owners[$0.id] != nil }
  }

  // MARK: Places

  private func misplaced(in tree: Tree) throws -> [Identifier: Identifier] {
    var moves: [Identifier: Identifier] = [:]
    // Format 1 gave a folder a new id with each change of its protection.
    for entry in tree.adrift.compactMap({ entries[$0] }) where places[entry.id] == nil {
      if let heir = heir(of: entry.parent) { moves[entry.id] = heir }
    }
    for entry in revivedMoves {
      let heir = try heir(of: entry.id).flatMap { try snapshot.stored($0).last?.record }
      if let key = heir?.envelopesInForce.first?.seal.lock {
        moves[entry.id] = visibility.homes[key]
      }
    }
    for folder in lockedFolders where isGuarded(folder, in: tree) { moves[folder.id] = Tree.top }

    var fitting: [[Identifier]: Bool] = [:]
    for (id, protection) in protections {
      guard let key = protection.lock, let entry = entries[id], moves[id] == nil else { continue }
      let parent = tree.parent(of: entry)
      let fits = fitting[[parent, key]] ?? holds(parent, key, in: tree)
      fitting[[parent, key]] = fits
      if !fits { moves[id] = visibility.homes[key] }
    }
    return moves
  }

  private func heir(of id: Identifier) -> Identifier? {
    var (last, seen) = (id, Set<Identifier>())
    while seen.insert(last).inserted, let next = snapshot.shared.entries[last]?.successor {
      last = next
    }
    return last == id ? nil : last
  }

  /// Whether something that is sealed under `key` may show in a folder.
  private func holds(_ folder: Identifier, _ key: Identifier, in tree: Tree) -> Bool {
    guard let start = entries[folder] else { return false }
    for holder in [start] + tree.ancestors(of: start) {
      if let lock = protections[holder.id]?.lock { return isKin(lock, key) }
      if let owner = owners[holder.id] {
        return owner.locks.contains { isKin($0, key) }
          && (owner.presence == .live || visibility.homes[key] == owner.id)
      }
      if visibility.homes[key] == holder.id { return true }
    }
    return false
  }

  // MARK: Hiding

  /// The trashed locked folders with an edit inside that no deletion of theirs has named.
  private func revivedFolders(in tree: Tree) throws -> Set<Identifier> {
    try Set(
      lockedFolders.filter { folder in
        guard folder.presence != .live else { return false }
        let keys = folder.locks.filter { visibility.homes[$0] == folder.id }
        let parts = owners.filter { $0.value.id == folder.id }.map(\.key)
        let behind = tree.adrift.compactMap { entries[$0] }.filter { entry in
          keys.contains { visibility.hidden[tree.wantedParent(of: entry)] == $0 }
        }
        let inside = behind + tree.descendants(of: parts + behind.map(\.id))
        let edits = try snapshot.edits(under: keys, orOpenIn: inside.map(\.id))
        let seen = try folder.record.seen(by: \.isDeletion)
        return edits.contains { !seen.contains($0) && !$0.isDerivedEdit }
      }.map(\.id))
  }

  /// Takes out all that is in a folder that is closed or hidden. Returns whether there was any.
  private mutating func hide(in tree: Tree, behind locks: [Identifier: Tree.Lock]) throws -> Bool {
    var going: [(entries: [Entry], key: Identifier?)] = []
    for (id, lock) in locks where !lock.isOpen {
      going.append((tree.descendants(of: [id]), lock.keys[0]))
    }
    for entry in tree.adrift.compactMap({ entries[$0] }) {
      guard let key = visibility.hidden[tree.wantedParent(of: entry)] else { continue }
      going.append(([entry] + tree.descendants(of: [entry.id]), key))
    }
    for (inside, key) in going {
      for entry in inside {
        (entries[entry.id], visibility.hidden[entry.id]) = (
          nil, .some(protections[entry.id]?.lock ?? key)
        )
        if let key, protections[entry.id]?.lock == nil {
          visibility.unsealed[key, default: []].insert(entry.id)
        }
      }
    }
    return going.contains { !$0.entries.isEmpty }
  }
}

extension Snapshot {
  /// The edits in all envelopes under some keys, and those of some records that only lie behind them.
  func edits(under keys: [Identifier], orOpenIn records: [Identifier]) throws -> [Identifier] {
    let sealed = try ledgers.flatMap(\.ledger.entries.values).filter(\.hasEnvelopes).flatMap {
      entry in
      let record = try entry.record
      func isUnder(_ envelope: Envelope) -> Bool { envelope.seal.lock.map(keys.contains) == true }
      // A device that had not heard of the lock leaves its change beside the envelope.
      let beside = record.envelopesInForce.contains(where: isUnder) ? record.openEdits : []
      return beside + record.envelopes.filter(isUnder).flatMap(record.unsettled)
    }
    return try sealed + records.flatMap(stored).flatMap { $0.record.edits(behind: keys) }
  }

  /// A locked folder for a key that has none, the same on every device.
  func standIn(for key: Identifier) -> Record {
    var id = key
    repeat {
      id = Identifier(derivedAs: "stand-in-v1", from: id.encoded)
    } while shared.entries[id] != nil
    var folder = Record(id: id, type: .folder)
    folder.change(
      [
        Value(field: Field.title, form: .open, data: Name("Locked folder").bytes),
        Value(field: Field.lock, form: .open, data: key.encoded[...]),
      ], as: id, at: Instant(seconds: 0))
    return folder
  }
}

extension Record {
  /// Its edits, but for those that only the key of another folder opens.
  func edits(behind keys: [Identifier]) -> [Identifier] {
    openEdits + envelopes.filter { $0.seal.lock.map(keys.contains) ?? true }.flatMap(unsettled)
  }
}
