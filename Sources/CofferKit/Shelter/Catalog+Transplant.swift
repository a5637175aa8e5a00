import CofferBlocks
import CofferCrypto
import CofferSystem

/// The files that a change of shelter needs encrypted anew. A first attempt at the change lists
/// them; a second, once they are made, uses them.
final class FileCopies {
  struct Order: Hashable {
    let stream: Identifier
    let side: Side
  }

  var wanted: [Order: (file: StoredFile, path: ItemPath)] = [:]
  var ready: [Order: StoredFile] = [:]
  private(set) var used: [StoredFile] = []
  /// The items whose history is left behind.
  var shortened: Set<Identifier> = []

  func copy(of file: StoredFile, at path: ItemPath, for side: Side) -> StoredFile? {
    let order = Order(stream: file.stream.id, side: side)
    guard let copy = ready[order] else {
      wanted[order] = (file, path)
      return nil
    }
    used.append(copy)
    return StoredFile(
      stream: copy.stream, key: copy.key, date: file.date, facts: copy.facts,
      thumbnail: copy.thumbnail)
  }
}

extension OpenRecord {
  /// Sets a value of another record, sealed anew for this one.
  mutating func copy(
    _ value: Value, from old: OpenRecord, at path: ItemPath, for side: Side, _ copies: FileCopies
  ) throws {
    try reading("'\(path)'") {
      switch value.form {
      case .sealed: try set(value.field, secret: old.plaintext(of: value))
      case .file:
        if let file = copies.copy(of: try old.file(in: value), at: path, for: side) {
          try set(value.field, file: file)
        }
      default: set(Value(field: value.field, form: value.form, data: value.data))
      }
    }
  }
}

/// Moving records from one shelter to another. Each becomes a new record under new keys, and the
/// old one is purged, so that nothing that opened it before opens it now.
extension Catalog {
  /// Moves an item. Its history comes along unless it gains protection, which the history lacked.
  @discardableResult
  mutating func transplant(
    _ entry: Entry, to shelter: Shelter, parent: Identifier, title: Name, _ copies: FileCopies,
    at now: Instant
  ) throws -> Entry {
    let (storage, before, path) = (shared.storage, tree.shelter(of: entry.id), tree.path(of: entry))
    let old = try storage.open(entry)
    let isGain =
      (shelter.lock != nil && shelter.lock != before.lock)
      || (shelter.side, before.side) == (.local, .shared)
    let past = old.record.edits.filter { !$0.values.isEmpty }
    let present = (values: old.record.values, time: past.last?.time ?? now)
    if isGain && past.count > 1 { copies.shortened.insert(entry.id) }
    var record = Record(id: .random(), type: entry.type)
    var last: [Name: Value] = [:]
    for (values, time) in (isGain ? [] : past.map { ($0.values, $0.time) }) + [present] {
      var new = OpenRecord(record, keyring: storage.keyring)
      for value in values
      where last.updateValue(value, forKey: value.field) != value
        && !Field.placing.contains(value.field)
      {
        try new.copy(value, from: old, at: path, for: shelter.side, copies)
      }
      new.set(Field.title, open: title.bytes)
      new.set(Field.parent, open: parent.encoded)
      // Two ledgers commit one after the other. Between the two, this hides the old record.
      if shelter.side != before.side { new.set(Field.origin, open: entry.id.encoded) }
      if new.isChanged { record = new.finish(at: time) }
    }
    if case .trashed(let deletion, let time) = entry.presence, !tree.isLive(entry) {
      record.delete(.trash, id: deletion, at: time)
    }
    let saved = try save(record, in: shelter)
    if shelter.side == before.side {
      try purge(entry, becoming: saved.id, at: now)
    } else {
      tree.remove(entry.id)
      finished[entry.id] = saved.id
    }
    return saved
  }

  /// Moves what some folders hold into `destination`, which may be one of them, and under `lock`.
  ///
  /// - Parameter budget: About how many bytes to move. It can be called again for the rest.
  /// - Returns: Whether all is moved, and the old folders are gone. If not, it must be called again
  ///   after a commit.
  mutating func transplant(
    contentsOf folders: [Identifier], to destination: Identifier, lock: Identifier?,
    budget: Int = .max,
    _ copies: FileCopies, at now: Instant
  ) throws -> Bool {
    let all = tree.descendants(of: folders).map { (entry: $0, parent: tree.parent(of: $0)) }
    var place = Dictionary(uniqueKeysWithValues: folders.map { ($0, destination) })
    var emptied: [Entry] = []
    var (left, isLocalMoved) = (budget, false)
    // Folders come first, each before its contents; then items, in the same order at each attempt.
    for (entry, above) in all.filter(\.entry.isFolder)
      + all.filter({ !$0.entry.isFolder }).sorted(by: { $0.entry.id < $1.entry.id })
    {
      let parent = place[above] ?? destination
      var shelter = tree.shelter(of: entry.id)
      if shelter.side == .local && (shelter.lock, above) != (lock, parent) { isLocalMoved = true }
      guard shelter.lock != lock else {
        place[entry.id] = entry.id
        try reparent(entry, to: parent, at: now)
        continue
      }
      shelter.lock = lock
      if entry.isFolder {
        place[entry.id] = try counterpart(
          of: entry, titled: entry.title, in: parent, lock: lock, at: now)
        emptied.append(entry)
      } else {
        guard left > 0 else { return false }
        left -= try entry.record.streams.reduce(StoredStream.chunkSize) { $0 + $1.size }
        try transplant(entry, to: shelter, parent: parent, title: entry.title, copies, at: now)
      }
    }
    // The local ledger commits last. Until it has, its items need their old folders and key.
    guard !isLocalMoved else { return false }
    for folder in emptied { try purge(folder, becoming: place[folder.id] ?? destination, at: now) }
    return true
  }

  /// A folder on its way to another lock, and the one that stands for it there.
  struct Crossing: Sendable {
    let folder: Identifier
    let counterpart: Identifier
    let lock: Identifier?
  }

  /// Moves a folder's contents and purges it. If this returns false, it is due again after a commit.
  mutating func cross(_ crossing: Crossing, _ copies: FileCopies, at now: Instant) throws -> Bool {
    guard let folder = tree.entries[crossing.folder], folder.isPlaced else { return true }
    guard tree.entries[crossing.counterpart]?.isPlaced == true else {
      throw CofferError.changedMeanwhile
    }
    let isDone = try transplant(
      contentsOf: [folder.id], to: crossing.counterpart, lock: crossing.lock, copies, at: now)
    if isDone { try purge(folder, becoming: crossing.counterpart, at: now) }
    return isDone
  }

  /// The folder that stands for `folder` under `lock`: one from an earlier round, or a new one.
  mutating func counterpart(
    of folder: Entry, titled title: Name, in parent: Identifier, lock: Identifier?, at now: Instant
  ) throws -> Identifier {
    let isLive = tree.isLive(folder)
    let near =
      isLive
      ? tree.children(of: [parent], titled: title)
      : tree.children(of: [parent]).filter { $0.title == title && $0.presence == folder.presence }
    if let made = near.first(where: {
      $0.isFolder && $0.id != folder.id && tree.shelter(of: $0.id).lock == lock
    }) {
      return made.id
    }
    var record = Record(
      folder: title, in: parent, date: try folder.record[Field.date]?.data, at: now)
    if case .trashed(let deletion, let time) = folder.presence, !isLive {
      record.delete(.trash, id: deletion, at: time)
    }
    return try save(record, in: Shelter(lock: lock)).id
  }

  /// Puts a record in another folder, and leaves it in its shelter, and in the trash if it is there.
  mutating func reparent(_ entry: Entry, to parent: Identifier, at now: Instant) throws {
    var open = try shared.storage.open(entry)
    open.set(Field.parent, open: parent.encoded)
    guard open.isChanged else { return }
    var record = open.finish(at: now)
    if case .trashed(_, let time) = entry.presence, !tree.isLive(entry) {
      record.delete(.trash, id: .random(), at: time)
    }
    try save(record, in: tree.shelter(of: entry.id))
  }

  /// Purges one record, whatever it holds, for which another stands now.
  mutating func purge(_ entry: Entry, becoming successor: Identifier, at now: Instant) throws {
    var record = try entry.record
    record.purge(becoming: successor, at: now)
    try save(record)
  }
}

extension Vault {
  /// A ``write(_:)`` in which records may change their shelter. If their files must be encrypted
  /// anew, that is done outside the catalog lock, and `body` is run again.
  func write<Result: Sendable>(transplanting body: (inout Catalog, FileCopies) throws -> Result)
    throws -> Result
  {
    let copies = FileCopies()
    let result = try write(with: copies, body)
    if case let count = copies.shortened.count, count > 0 {
      monitor.notice(
        "The history of \(count == 1 ? "1 item" : "\(count) items") was erased, as it had less protection."
      )
    }
    return result
  }

  private func write<Result: Sendable>(
    with copies: FileCopies, _ body: (inout Catalog, FileCopies) throws -> Result
  ) throws -> Result {
    func attempt(_ catalog: inout Catalog) throws -> Result {
      let result = try body(&catalog, copies)
      guard copies.wanted.isEmpty else { throw CofferError.changedMeanwhile }
      return result
    }
    return try holdingBlocks {
      do { return try write(attempt) } catch let error as CofferError
        where error == .changedMeanwhile && !copies.wanted.isEmpty
      {}
      let intake = Intake(self, total: copies.wanted.values.reduce(0) { $0 + $1.file.stream.size })
      let reader = self.reader()
      for (order, (file, path)) in copies.wanted {
        var offset = 0
        copies.ready[order] = try intake.discardingOnError {
          var copy = try intake.take(date: file.date, for: order.side) { buffer, range in
            let start = offset
            try reading("'\(path)'") {
              try reader.read(file, range: start..<start + range.count, meter: nil) {
                buffer.overwrite(at: range.lowerBound + offset - start, with: $0)
                offset += $0.count
              }
            }
            return offset - start
          }
          // A damaged thumbnail is left behind with the facts, so that both are made again.
          if let thumbnail = try reader.thumbnail(of: file) {
            copy.facts = file.facts
            try intake.take(thumbnail: thumbnail, of: &copy, for: order.side)
          }
          return copy
        }
      }
      copies.wanted = [:]
      return try intake.commit { (try attempt(&$0), copies.used) }
    }
  }
}

extension CofferError {
  static let changedMeanwhile = CofferError(
    .failed, "Another program changed those items meanwhile. Run the same command again.")
}
