import CofferCrypto
import CofferDevice
import CofferSystem

/// Folders with a password of their own. While one is locked, nothing in it shows anywhere.
extension Vault {
  /// Gives a folder a password, encrypts all that it holds a second time, and locks it. The items
  /// get new ids and lose their history. If this is cut short, calling it again finishes it.
  public func protect(folder path: ItemPath, with password: Password) throws {
    try translatingErrors {
      try password.validate()
      let (lock, key) = try lockForProtecting(path, password)
      defer { close { $0 == lock.id } }
      var isDone = false
      while !isDone {
        isDone = try write(transplanting: { catalog, copies in
          try catalog.requireComplete(to: "protect a folder")
          let twins = try catalog.folder(path)
          let folder = twins.first { catalog.tree.locks[$0.id] != nil } ?? twins[0]
          if catalog.tree.locks[folder.id]?.key != lock.id {
            try catalog.requireNoLocks(around: twins, at: path)
            try catalog.setLock(lock, on: folder, at: now)
          }
          catalog.folderKeys[lock.id] = key
          try catalog.show(at: now)
          let others = twins.filter { $0.id != folder.id }
          guard
            try catalog.transplant(
              contentsOf: twins.map(\.id), to: folder.id, lock: lock.id, budget: round, copies,
              at: now)
          else { return false }
          for twin in others { try catalog.purge(alone: twin, at: now) }
          return true
        })
      }
    }
  }

  /// Takes a folder's password away. If this is cut short, calling it again finishes it.
  public func unprotect(folder path: ItemPath, with password: Password) throws {
    try translatingErrors {
      let (lock, key) = try open(lockOf: path, with: password)
      defer { close { $0 == lock.id } }
      var isDone = false
      while !isDone {
        isDone = try write(transplanting: { catalog, copies in
          try catalog.requireComplete(to: "give up a folder's key")
          catalog.folderKeys[lock.id] = key
          try catalog.show(at: now)
          let folder = try catalog.protectedFolder(path, key: lock.id)
          guard catalog.absence == nil, !catalog.hidden.values.contains(lock.id) else {
            throw CofferError(
              .locked,
              "'\(path)' may hold items that cannot be opened now, and they would be lost with its key. Do this where they open."
            )
          }
          guard
            try catalog.transplant(
              contentsOf: [folder.id], to: folder.id, lock: nil, budget: round, copies, at: now)
          else { return false }
          try catalog.setLock(nil, on: folder, at: now)
          return true
        })
      }
    }
  }

  /// Shows what a locked folder holds, in every copy of this value, until ``lock(folder:)``.
  public func unlock(folder path: ItemPath, with password: Password) throws {
    try translatingErrors { try admit([try open(lockOf: path, with: password)]) }
  }

  /// Drops a folder's key, or with nil, every folder's.
  public func lock(folder path: ItemPath? = nil) throws {
    let key = try path.map { path in
      try read { try $0.tree.locks[$0.protectedFolder(path).id]?.key }
    }
    close { key == nil || $0 == key }
  }

  /// Wraps the folder's key under a new password, and erases the old wrap. No item is touched.
  public func changePassword(ofFolder path: ItemPath, from old: Password, to new: Password) throws {
    try translatingErrors {
      try new.validate()
      let (before, key) = try open(lockOf: path, with: old)
      let lock = try FolderLock(
        key, id: before.id, password: new, cost: store.environment.sideCost,
        vault: storage.keyring.vault)
      try write { try $0.setLock(lock, on: $0.protectedFolder(path, key: lock.id), at: now) }
    }
  }

  /// The same vault with every folder open that `password` opens. Other copies see no change.
  package func opening(foldersWith password: Password) throws -> Vault {
    try translatingErrors {
      let (locks, keys) = try read { catalog in
        (
          try catalog.tree.locks.keys.compactMap {
            try catalog.tree.entries[$0]?.record.folderLock
          }, catalog.folderKeys
        )
      }
      guard !locks.isEmpty else { return self }
      let apart = Vault(
        monitor: monitor, store: store, door: door, storage: storage,
        state: State(opener: state.opener.withLock { $0 }))
      apart.state.folderKeys.withLock { $0 = keys }
      try apart.admit(try open(locks, with: password))
      return apart
    }
  }

  /// How many bytes are moved between commits.
  private var round: Int { 1024 * heap.geometry.blockSize }

  /// A new lock, or the folder's own if protecting it was cut short.
  private func lockForProtecting(_ path: ItemPath, _ password: Password) throws -> (
    FolderLock, Key<Role.Sealing>
  ) {
    let (isProtected, isFinished) = try read { catalog in
      let twins = try catalog.folder(path)
      guard let folder = twins.first(where: { catalog.tree.locks[$0.id] != nil }) else {
        try catalog.requireNoLocks(around: twins, at: path)
        return (false, false)
      }
      return (true, twins.count == 1 && !catalog.isUnfinished(folder))
    }
    guard !isFinished else {
      throw CofferError(
        .conflict, "'\(path)' has a password already. Change it with 'coffer folder passwd'.")
    }
    if isProtected { return try open(lockOf: path, with: password) }
    let key = Key<Role.Sealing>.random()
    return (
      try FolderLock(
        key, id: .random(), password: password, cost: store.environment.sideCost,
        vault: storage.keyring.vault), key
    )
  }

  private func open(lockOf path: ItemPath, with password: Password) throws -> (
    FolderLock, Key<Role.Sealing>
  ) {
    try open(
      read { try $0.protectedFolder(path).record.folderLock.map { [$0] } ?? [] }, with: password)[0]
  }

  /// The locks that `password` opens, with their keys; at least one. A wrong password earns the
  /// delays that one for the vault does.
  private func open(_ locks: [FolderLock], with password: Password) throws -> [(
    FolderLock, Key<Role.Sealing>
  )] {
    guard locks.allSatisfy({ $0.cost.isWithinCeiling && store.environment.isCostlyEnough($0.cost) })
    else { throw Malformed() }
    let opened = try locks.compactMap { lock in
      try lock.key(for: password, vault: storage.keyring.vault).map { (lock, $0) }
    }
    // Anyone who holds the vault can make a folder of their own, so a right one forgives nothing.
    try store.throttled(at: door, monitor) { opened.isEmpty ? false : nil }
    guard !opened.isEmpty else {
      throw CofferError(.wrongPassword, "Wrong folder password. Check Caps Lock, then try again.")
    }
    return opened
  }

  private func admit(_ opened: [(FolderLock, Key<Role.Sealing>)]) throws {
    try read { catalog in
      for (lock, key) in opened { catalog.folderKeys[lock.id] = key }
      try catalog.show(at: now)
      for (id, lock) in catalog.tree.locks where lock.isOpen {
        guard let folder = catalog.tree.entries[id], catalog.isUnfinished(folder) else { continue }
        monitor.notice(
          "Not all in '\(catalog.tree.path(of: folder))' is under its password yet. Run 'coffer folder protect' on it again."
        )
      }
    }
  }

  /// Drops keys, and all that was opened with them. It touches no file, so it cannot be held up.
  private func close(where isGoing: (Identifier) -> Bool) {
    state.catalog.withLock { catalog in
      state.folderKeys.withLock { keys in
        if keys.keys.contains(where: isGoing) { catalog = nil }
        keys = keys.filter { !isGoing($0.key) }
      }
    }
  }
}

extension Catalog {
  /// Whether a protected folder holds a record that is not under its key.
  func isUnfinished(_ folder: Entry) -> Bool {
    guard let key = tree.locks[folder.id]?.key else { return false }
    return tree.descendants(of: [folder.id]).contains { tree.shelter(of: $0.id).lock != key }
      || hidden.contains { id, lock in
        lock == key && (shared.entries[id] ?? local?.entries[id])?.type != .envelope
      }
  }

  /// Throws if the folders are inside a protected one, or hold one.
  func requireNoLocks(around folders: [Entry], at path: ItemPath) throws {
    let near =
      folders + tree.descendants(of: folders.map(\.id)) + Array(tree.ancestors(of: folders[0]))
    guard !near.contains(where: { tree.locks[$0.id] != nil }) else {
      throw CofferError.nestedLock(path)
    }
  }

  fileprivate func folder(_ path: ItemPath) throws -> [Entry] {
    let found = try target(ItemPath(names: path.names, isFolderOnly: !folders(at: path).isEmpty))
    guard found[0].isFolder else {
      throw CofferError(
        .invalid, "'\(path)' is an item, not a folder. Move it into one, and name that.")
    }
    return found
  }

  /// - Parameter key: The id that its key must still have.
  fileprivate func protectedFolder(_ path: ItemPath, key: Identifier? = nil) throws -> Entry {
    guard let folder = try folder(path).first(where: { tree.locks[$0.id] != nil }) else {
      throw CofferError(
        .invalid, "'\(path)' has no password of its own. Give it one with 'coffer folder protect'.")
    }
    guard key == nil || tree.locks[folder.id]?.key == key else {
      throw CofferError.changedMeanwhile
    }
    return folder
  }

  fileprivate mutating func setLock(_ lock: FolderLock?, on folder: Entry, at now: Instant) throws {
    var open = try shared.storage.open(folder)
    if let lock {
      open.set(Value(field: Field.lock, form: .latest, data: lock.encoded[...]))
    } else {
      open.clear(Field.lock)
    }
    try save(open.finish(at: now))
    shared.purged.insert(folder.id)
    try show(at: now)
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
