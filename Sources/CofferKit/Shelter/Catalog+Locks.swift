import CofferCrypto
import CofferSystem

/// Finding and changing the locks of folders.
extension Catalog {
  /// The folders that are shown as one at a path or an id.
  func folder(_ path: ItemPath) throws -> [Entry] {
    let found = try target(ItemPath(names: path.names, isFolderOnly: !folders(at: path).isEmpty))
    guard found[0].isFolder else {
      throw CofferError(
        .invalid, "'\(path)' is an item, not a folder. Move it into one, and name that.")
    }
    return found
  }

  /// The folder at `path` that has, or has had, the key of that id.
  func folder(_ path: ItemPath, withKey key: Identifier) throws -> Entry {
    let found = try folder(path).first { try $0.record.folderLocks.contains { $0.id == key } }
    guard let found else { throw CofferError.changedMeanwhile }
    return found
  }

  /// A protected folder, and the plain ones that a merge has left to be shown as one with it.
  func parts(of folder: Entry) -> [Identifier] {
    let twins = tree.isLive(folder) ? folders(at: tree.path(of: folder), .exact) : []
    return [folder.id] + twins.filter { tree.locks[$0] == nil }
  }

  /// The wraps of a folder's key: several if its password was changed in two places at once.
  func locks(of folder: Entry) throws -> [FolderLock] {
    guard let key = tree.locks[folder.id]?.key else { return [] }
    return try folder.record.folderLocks.filter { $0.id == key }
  }

  /// The wraps at a path that some work needs a password for. None only for a first protection.
  func locks(at path: ItemPath, for work: FolderWork) throws -> [FolderLock] {
    let twins = try folder(path)
    var found = try twins.flatMap(locks(of:))
    if work == .protecting {
      guard found.isEmpty || twins.contains(where: isUnfinished) else {
        throw CofferError(
          .conflict, "'\(path)' has a password already. Change it with 'coffer folder passwd'.")
      }
      try requireNoLocks(around: twins, besides: found.first?.id, at: path)
      return found
    }
    if found.isEmpty && work == .unprotecting { found = try twins.flatMap(strayLocks) }
    guard !found.isEmpty else {
      throw CofferError(
        .invalid, "'\(path)' has no password of its own. Give it one with 'coffer folder protect'.")
    }
    return found
  }

  /// The wraps of other keys than the folder's present one, under which there are items. Those
  /// come from a device that protected it too, or did not know that it had been unprotected.
  func strayLocks(of folder: Entry) throws -> [FolderLock] {
    try folder.record.folderLocks.filter {
      $0.id != tree.locks[folder.id]?.key && hidden.values.contains($0.id)
    }
  }

  /// Whether a protected folder holds a record that is not under its key.
  func isUnfinished(_ folder: Entry) -> Bool {
    guard let key = tree.locks[folder.id]?.key else { return false }
    return exposed.contains(key)
      || tree.descendants(of: parts(of: folder)).contains { tree.shelter(of: $0.id).lock != key }
  }

  /// The protected folders among some entries, and at any depth in them.
  func protectedFolders(among entries: [Entry]) -> [Entry] {
    guard !tree.locks.isEmpty else { return [] }
    return (entries + tree.descendants(of: entries.map(\.id))).filter { tree.locks[$0.id] != nil }
  }

  /// Throws if the folders have, are inside, or hold a lock other than the one with `key`.
  func requireNoLocks(around folders: [Entry], besides key: Identifier?, at path: ItemPath) throws {
    let near = protectedFolders(among: folders) + Array(tree.ancestors(of: folders[0]))
    guard near.compactMap({ tree.locks[$0.id]?.key }).allSatisfy({ $0 == key }) else {
      throw CofferError.nestedLock(path)
    }
  }

  /// Gives a folder a lock or none, and erases the earlier wraps of that lock's key. The wraps of
  /// other keys are set aside.
  mutating func setLock(_ lock: FolderLock?, on folder: Entry, at now: Instant) throws {
    var open = try shared.storage.open(folder)
    func set(_ field: Name, to lock: FolderLock?) {
      guard let lock else { return open.clear(field) }
      open.set(Value(field: field, form: .latest, data: lock.encoded[...]))
    }
    for old in try open.record.folderLocks.reversed() {
      set(Field.formerLock(Name(old.id.encoded)), to: old.id == lock?.id ? nil : old)
    }
    set(Field.lock, to: lock)
    try save(open.finish(at: now))
    shared.purged.insert(folder.id)
    try show(at: now)
  }

  /// Puts in `folder` the records under `key` whose own folder has gone.
  mutating func gatherAdrift(under key: Identifier, into folder: Entry, at now: Instant) throws {
    for entry in tree.children(of: [Tree.top]) where tree.shelter(of: entry.id).lock == key {
      try reparent(entry, to: folder.id, at: now)
    }
  }
}

extension Record {
  var folderLock: FolderLock? {
    get throws { try self[Field.lock].map { try FolderLock(decoding: $0.data) } }
  }

  /// Every wrap that a folder has: ``folderLock``, those in conflict with it, and those set aside.
  var folderLocks: [FolderLock] {
    get throws {
      func decoded(_ values: [Value]) throws -> [FolderLock] {
        try values.filter { $0.form != .cleared }.map { try FolderLock(decoding: $0.data) }
      }
      let present = try decoded(heads(of: Field.lock).reversed().map(\.value))
      return try present
        + decoded(values.filter { Field.formerLock.member($0.field) != nil }).filter { former in
          !present.contains { $0.id == former.id }
        }
    }
  }
}

extension CofferError {
  static func nestedLock(_ path: ItemPath) -> CofferError {
    CofferError(
      .invalid,
      "One locked folder cannot be inside another, even in the trash. Keep '\(path)' apart from it."
    )
  }
}
