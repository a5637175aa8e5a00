import CofferCrypto
import CofferSystem

/// Making room for items, and taking them away.
extension Catalog {
  /// How long the trash keeps an item.
  static let trashSeconds: Int64 = 30 * 86_400

  /// The folder at `path`, made along with any above it that are missing.
  mutating func makeFolders(
    _ path: ItemPath, _ match: Match = .equivalent, date: Instant? = nil, at now: Instant
  ) throws -> Identifier {
    var folders = [Tree.top]
    for (depth, title) in path.names.enumerated() {
      let parent = first(of: folders)
      folders = Self.folders(among: children(of: folders, titled: title, match))
      guard folders.isEmpty else { continue }
      let own =
        depth == path.names.count - 1
        ? date.map { date in ByteWriter.encode { $0.time(date) }[...] } : nil
      folders = [try save(Record(folder: title, in: parent, date: own, at: now)).id]
    }
    return first(of: folders)
  }

  /// A new record with its title and folder set. The path is free.
  ///
  /// - Parameter folder: The folder at the path's parent, if the caller has found it already.
  mutating func startRecord(
    _ type: ItemType, at path: ItemPath, _ match: Match = .equivalent, in folder: Identifier? = nil,
    at now: Instant
  ) throws -> OpenRecord {
    var open = OpenRecord(Record(id: .random(), type: type), keyring: shared.storage.keyring)
    open.set(Field.title, open: path.names.last?.bytes ?? [])
    open.set(Field.parent, open: try (folder ?? makeFolders(path.parent, match, at: now)).encoded)
    return open
  }

  /// The items that must go before another can have `path`. Throws if they may not.
  func occupants(of path: ItemPath, replacing: Bool) throws -> [Entry] {
    let found = entries(at: path)
    guard replacing, !path.isFolderOnly, found.count == 1, !found[0].isFolder else {
      try requireFree(path)
      return []
    }
    return found
  }

  /// Frees `path`, if `replacing` allows that, by putting its item in the trash.
  mutating func clear(_ path: ItemPath, replacing: Bool, at now: Instant) throws {
    try delete(occupants(of: path, replacing: replacing), .trash, at: now)
  }

  /// Trashes or purges entries, with all that they hold. Returns how many items that was.
  @discardableResult
  mutating func delete(_ entries: [Entry], _ kind: Edit.Kind, at now: Instant) throws -> Int {
    let deletion = Identifier.random()
    var done: Set<Identifier> = []
    func whole() -> [Entry] {
      (entries + tree.descendants(of: entries.filter(\.isFolder).map(\.id))).filter {
        tree.entries[$0.id] != nil
      }
    }
    // A locked folder goes as one thing, so that it comes back whole whether or not it is open.
    let keys = try whole().filter(\.isSheltering).flatMap { try $0.record.folderLocks.map(\.id) }
    if keys.contains(where: { folderKeys[$0] != nil }) {
      for key in keys { folderKeys[key] = nil }
      try show(at: now)
    }
    for (id, key) in hidden where kind == .purge && key.map(keys.contains) == true {
      try purgeUnseen(id, at: now)
    }
    let all = whole().filter { (kind == .purge || tree.isLive($0)) && done.insert($0.id).inserted }
    // By a clock that is behind, the time in the trash would be over as soon as it was put right.
    let time = kind == .trash ? max(now, dayKeys.latestTime ?? now) : now
    for entry in all {
      var record = try entry.record
      record.delete(kind, id: deletion, at: time)
      try save(record)
    }
    return all.count { !$0.isFolder }
  }

  /// What has been in the trash for its time, though no folder before what it holds.
  func expiredTrash(at now: Instant) -> [Entry] {
    func isDue(_ entry: Entry) -> Bool {
      guard case .trashed(_, let time) = entry.presence else { return false }
      return time.adding(seconds: Self.trashSeconds) <= now
    }
    return tree.trashed.compactMap { tree.entries[$0] }.filter {
      isDue($0) && (!$0.isFolder || tree.descendants(of: [$0.id]).allSatisfy(isDue))
    }
  }

  /// Purges that, unless the clock may only have jumped.
  mutating func purgeExpiredTrash(at now: Instant) throws {
    let due = expiredTrash(at: now)
    guard isComplete, !due.isEmpty, dayKeys.isClockBelieved else { return }
    try delete(due, .purge, at: now)
  }
}

extension Record {
  /// A new folder.
  init(folder title: Name, in parent: Identifier, date: ArraySlice<UInt8>?, at now: Instant) {
    self.init(id: .random(), type: .folder)
    let values = [
      (Field.title, title.bytes), (Field.parent, parent.encoded[...]), (Field.date, date),
    ]
    change(
      values.compactMap { field, data in data.map { Value(field: field, form: .open, data: $0) } },
      at: now)
  }
}
