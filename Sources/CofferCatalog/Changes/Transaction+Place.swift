import CofferCrypto
import CofferLedger
import CofferModel
import CofferSystem

/// Making room for items, and moving them.
extension Transaction {
  /// The folder at `path`, made along with any above it that are missing.
  ///
  /// - Parameter importMark: That of the import for which they are made.
  @discardableResult
  package mutating func makeFolders(
    _ path: ItemPath, _ match: Snapshot.Match = .equivalent, date: Instant? = nil,
    importMark: Identifier? = nil
  ) throws -> Identifier {
    var folders = [Tree.top]
    for (depth, title) in path.names.enumerated() {
      let parent = snapshot.first(of: folders)
      folders = Snapshot.folders(among: snapshot.children(of: folders, titled: title, match))
      guard folders.isEmpty else { continue }
      var open = start(.folder, titled: title, in: parent)
      if let date, depth == path.names.count - 1 {
        open.set(Field.date, open: Timestamp(date).encoded)
      }
      if let importMark { open.set(Field.importMark, open: importMark.encoded) }
      folders = [try save(open.finish(at: now)).id]
    }
    return snapshot.first(of: folders)
  }

  /// A new record with its title and folder set. The path is free.
  ///
  /// - Parameter folder: The folder at the path's parent, if the caller has found it already.
  package mutating func startRecord(
    _ type: ItemType, at path: ItemPath, _ match: Snapshot.Match = .equivalent,
    in folder: Identifier? = nil
  ) throws -> OpenRecord {
    let parent = try folder ?? makeFolders(path.parent, match)
    return start(type, titled: path.names.last ?? "", in: parent)
  }

  /// The same for a new record that was begun elsewhere, as on another thread.
  package mutating func place(
    _ open: inout OpenRecord, at path: ItemPath, _ match: Snapshot.Match, in folder: Identifier?
  ) throws {
    open.set(Field.title, open: (path.names.last ?? "").bytes)
    open.set(Field.parent, open: try (folder ?? makeFolders(path.parent, match)).encoded)
  }

  /// Frees `path`, if `replacing` allows that, by putting its item in the trash.
  package mutating func clear(_ path: ItemPath, replacing: Bool) throws {
    try trash(snapshot.occupants(of: path, replacing: replacing))
  }

  /// Gives an entry a folder and a title, and takes it out of the trash. If that is across the edge
  /// of a locked folder, it is sealed or unsealed with all that it holds.
  package mutating func move(_ entry: Entry, to parent: Identifier, title: Name) throws {
    try pinOutermostFolder(above: entry)
    var protection = snapshot.tree.protection(of: entry.id)
    let keys = snapshot.tree.keys(inside: parent)
    let lock = keys.first { $0 == protection.lock } ?? keys.first
    let inside = entry.isFolder ? snapshot.tree.descendants(of: [entry.id]) : []
    try requireDepth(of: entry, holding: inside, in: parent)
    guard lock == nil || !([entry] + inside).contains(where: { snapshot.tree.locks[$0.id] != nil })
    else { throw CofferError.nestedLock(snapshot.tree.path(of: entry)) }
    let isCrossing = lock != (protection.lock ?? snapshot.gates(of: entry.id).first)

    var open = try snapshot.open(entry)
    open.set(Field.title, open: title.bytes)
    open.set(Field.parent, open: parent.encoded)
    protection.lock = lock
    try store(open.finish(at: now), in: protection, isMoved: true)
    if entry.isFolder && !snapshot.tree.locks.isEmpty { isStale = true }
    for entry in inside where isCrossing { try reseal(entry, under: lock) }
  }

  /// Stores an entry under a folder's key or none, in the folder in which it shows.
  mutating func reseal(_ entry: Entry, under lock: Identifier?) throws {
    var protection = snapshot.tree.protection(of: entry.id)
    var open = try snapshot.open(entry)
    let parent = snapshot.tree.parent(of: entry)
    // It showed there for its key's sake, which will no longer hold it.
    let isPinned = protection.lock != nil && protection.lock != lock && parent != entry.parent
    var record = open.record
    if isPinned {
      open.set(Field.parent, open: parent.encoded)
      record = open.finish(at: now)
      if case .trashed(_, let time) = entry.presence { record.trash(as: .random(), at: time) }
    }
    protection.lock = lock
    try store(record, in: protection, isMoved: isPinned)
  }

  private func start(_ type: ItemType, titled title: Name, in parent: Identifier) -> OpenRecord {
    var open = snapshot.open(Record(id: .random(), type: type))
    open.set(Field.title, open: title.bytes)
    open.set(Field.parent, open: parent.encoded)
    return open
  }

  /// A folder that is shown at the top to break a ring would fall back in once the ring is opened.
  private mutating func pinOutermostFolder(above entry: Entry) throws {
    guard let outermost = Array(snapshot.tree.ancestors(of: entry)).last,
      outermost.parent != Tree.top, outermost.presence == .live
    else { return }
    var open = try snapshot.open(outermost)
    open.set(Field.parent, open: Tree.top.encoded)
    try store(open.finish(at: now), in: snapshot.tree.protection(of: outermost.id), isMoved: true)
  }

  private func requireDepth(of entry: Entry, holding inside: [Entry], in parent: Identifier) throws
  {
    let tree = snapshot.tree
    var depths = [entry.id: (tree.entries[parent].map { tree.path(of: $0).names.count } ?? 0) + 1]
    for below in inside { depths[below.id] = (depths[tree.parent(of: below)] ?? 0) + 1 }
    // What a merge has made too deep can still be moved up.
    guard
      depths.values.allSatisfy({ $0 <= ItemPath.depthLimit })
        || depths[entry.id] ?? 0 <= tree.path(of: entry).names.count
    else {
      throw CofferError(
        .invalid,
        "Folders may be nested at most \(ItemPath.depthLimit) deep, and '\(entry.title.bytes.printable)' would go past that. Choose a place nearer the top."
      )
    }
  }
}

extension CofferError {
  package static func nestedLock(_ path: ItemPath) -> CofferError {
    CofferError(
      .invalid,
      "One locked folder cannot be inside another, even in the trash. Keep '\(path)' apart from it."
    )
  }
}
