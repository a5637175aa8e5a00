import CofferCrypto
import CofferSystem

/// Making room for items, and taking them away.
extension Catalog {
  /// How long the trash keeps an item.
  static let trashSeconds: Int64 = 30 * 86_400

  /// The folder at `path`, made along with any above it that are missing.
  mutating func makeFolders(
    _ path: ItemPath, _ match: Match = .equivalent, date: Instant? = nil, at now: Instant
  )
    -> Identifier
  {
    var folders = [Tree.top]
    for (depth, title) in path.names.enumerated() {
      let parent = folders[0]
      folders = children(of: folders, titled: title, match).filter(\.isFolder).map(\.id)
      guard folders.isEmpty else { continue }
      var values = [
        Value(field: Field.title, form: .open, data: title.bytes),
        Value(field: Field.parent, form: .open, data: parent.encoded[...]),
      ]
      if let date, depth == path.names.count - 1 {
        values.append(
          Value(field: Field.date, form: .open, data: ByteWriter.encode { $0.time(date) }[...]))
      }
      var record = Record(id: .random(), type: .folder)
      record.change(values, at: now)
      folders = [save(record).id]
    }
    return folders[0]
  }

  /// A new record with its title and folder set. The path is free.
  mutating func startRecord(
    _ type: ItemType, at path: ItemPath, _ match: Match = .equivalent, in storage: Storage,
    at now: Instant
  ) throws -> OpenRecord {
    var open = OpenRecord(Record(id: .random(), type: type), keyring: storage.keyring)
    open.set(Field.title, open: path.names.last?.bytes ?? [])
    open.set(Field.parent, open: makeFolders(path.parent, match, at: now).encoded)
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
    let all = (entries + tree.descendants(of: entries.filter(\.isFolder).map(\.id)))
      .filter { (kind == .purge || tree.isLive($0)) && done.insert($0.id).inserted }
    for entry in all {
      var record = try entry.record
      record.delete(kind, id: deletion, at: now)
      save(record)
    }
    return all.count { !$0.isFolder }
  }

  /// Purges what has been in the trash for its time, though no folder before what it holds.
  mutating func purgeExpiredTrash(at now: Instant) throws {
    func isDue(_ entry: Entry) -> Bool {
      guard case .trashed(_, let time) = entry.presence else { return false }
      return time.adding(seconds: Self.trashSeconds) <= now
    }
    guard isComplete else { return }
    let due = tree.trashed.compactMap { tree.entries[$0] }.filter(isDue)
    try delete(
      due.filter { !$0.isFolder || tree.descendants(of: [$0.id]).allSatisfy(isDue) }, .purge,
      at: now)
  }
}
