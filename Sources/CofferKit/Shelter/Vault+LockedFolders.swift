import CofferCrypto
import CofferDevice
import CofferSystem

/// What is to be done with a folder's password.
package enum FolderWork: UInt8, Sendable, BinaryCoded {
  case protecting, opening, unprotecting

  package init(from reader: inout ByteReader) throws { self = try reader.choice() }
  package func write(to writer: inout ByteWriter) { writer.byte(rawValue) }
}

/// Folders with a password of their own. While one is locked, nothing in it shows anywhere.
extension Vault {
  /// Gives a folder a password, encrypts all that it holds a second time, and locks it. The items
  /// get new ids and lose their history. If this is cut short, calling it again finishes it.
  public func protect(folder path: ItemPath, with password: Password) throws {
    try translatingErrors {
      try password.validate()
      let (lock, key) = try lockForProtecting(path, password)
      try inRounds(with: lock, to: "protect a folder") { catalog, copies in
        let twins = try catalog.folder(path)
        let folder = twins.first { catalog.tree.locks[$0.id] != nil } ?? twins[0]
        try catalog.requireNoLocks(around: twins, besides: lock.id, at: path)
        if catalog.tree.locks[folder.id] == nil { try catalog.setLock(lock, on: folder, at: now) }
        catalog.folderKeys[lock.id] = key
        try catalog.show(at: now)
        guard
          try catalog.transplant(
            contentsOf: twins.map(\.id), to: folder.id, lock: lock.id, budget: round, copies,
            at: now)
        else { return false }
        for twin in twins where twin.id != folder.id {
          try catalog.purge(twin, becoming: folder.id, at: now)
        }
        if catalog.absence != nil || catalog.fadeProblem != nil, copies.wanted.isEmpty {
          monitor.notice(
            "Items that cannot be seen now are not under the folder's password. Move them in when they show."
          )
        }
        return true
      }
    }
  }

  /// Takes a folder's password away. If this is cut short, calling it again finishes it.
  public func unprotect(folder path: ItemPath, with password: Password) throws {
    try translatingErrors {
      let (lock, key) = try open(
        read { try $0.locks(at: path, for: .unprotecting) }, with: password)[0]
      try inRounds(with: lock, to: "give up a folder's key") { catalog, copies in
        catalog.folderKeys[lock.id] = key
        try catalog.show(at: now)
        let folder = try catalog.folder(path, withKey: lock.id)
        let present = catalog.tree.locks[folder.id]?.key
        guard present == nil || present == lock.id else { throw CofferError.changedMeanwhile }
        guard !catalog.hidden.values.contains(lock.id) else {
          throw CofferError(
            .locked,
            "'\(path)' holds items that cannot be opened now. Try again when they can, or move the others out."
          )
        }
        try catalog.gatherAdrift(under: lock.id, into: folder, at: now)
        guard
          try catalog.transplant(
            contentsOf: [folder.id], to: folder.id, lock: nil, budget: round, copies, at: now)
        else { return false }
        if present != nil { try catalog.setLock(nil, on: folder, at: now) }
        return true
      }
      guard try read({ (try? $0.locks(at: path, for: .unprotecting)) == nil }) else {
        throw CofferError(
          .locked,
          "That is done, but '\(path)' was protected on another device too. Run the same command again, with the password that it got there."
        )
      }
    }
  }

  /// Shows what a locked folder holds, in every copy of this value, until ``lock(folder:)``.
  public func unlock(folder path: ItemPath, with password: Password) throws {
    try translatingErrors {
      try admit(open(read { try $0.locks(at: path, for: .opening) }, with: password))
    }
  }

  /// Drops a folder's key, or with nil, every folder's.
  public func lock(folder path: ItemPath? = nil) throws {
    let keys = try path.map { path in try read { try $0.locks(at: path, for: .opening).map(\.id) } }
    close { keys?.contains($0) != false }
  }

  /// Wraps the folder's key under a new password, and erases the old wrap. No item is touched.
  public func changePassword(ofFolder path: ItemPath, from old: Password, to new: Password) throws {
    try translatingErrors {
      try new.validate()
      let (before, key) = try open(read { try $0.locks(at: path, for: .opening) }, with: old)[0]
      let lock = try wrap(key, id: before.id, under: new)
      try write { try $0.setLock(lock, on: $0.folder(path, withKey: lock.id), at: now) }
    }
  }

  /// Throws what that work on a folder would whatever the password, so that nobody types one in
  /// vain. Returns whether the folder has a password.
  package func checkFolder(_ path: ItemPath, for work: FolderWork) throws -> Bool {
    try read { try !$0.locks(at: path, for: work).isEmpty }
  }

  /// Whether a path leads through a folder that is locked.
  package func isInLockedFolder(_ path: ItemPath) throws -> Bool {
    try read { (try? $0.requireOpen(path.parent)) == nil }
  }

  /// The same vault with every folder open that `password` opens. Other copies see no change.
  package func opening(foldersWith password: Password) throws -> Vault {
    try translatingErrors {
      let (locks, keys) = try read { catalog in
        let folders = catalog.tree.locks.keys.compactMap { catalog.tree.entries[$0] }
        return (try folders.flatMap(catalog.locks(of:)), catalog.folderKeys)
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

  /// Commits what `step` changes until it returns true, and then drops the lock's key.
  private func inRounds(
    with lock: FolderLock, to action: String, _ step: (inout Catalog, FileCopies) throws -> Bool
  ) throws {
    defer { close { $0 == lock.id } }
    var isDone = false
    while !isDone {
      try monitor.cancellation.check()
      isDone = try write(transplanting: { catalog, copies in
        try catalog.requireComplete(to: action)
        return try step(&catalog, copies)
      })
    }
    try foldStrays()
  }

  /// A new lock, or the folder's own if protecting it was cut short.
  private func lockForProtecting(_ path: ItemPath, _ password: Password) throws -> (
    FolderLock, Key<Role.Sealing>
  ) {
    let present = try read { try $0.locks(at: path, for: .protecting) }
    guard present.isEmpty else { return try open(present, with: password)[0] }
    let key = Key<Role.Sealing>.random()
    return (try wrap(key, id: .random(), under: password), key)
  }

  private func wrap(_ key: Key<Role.Sealing>, id: Identifier, under password: Password) throws
    -> FolderLock
  {
    try FolderLock(
      key, id: id, password: password, cost: store.environment.sideCost,
      vault: storage.keyring.vault)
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
      let known = catalog.warnings
      try catalog.show(at: now)
      for warning in catalog.warnings.subtracting(known) { monitor.notice(warning) }
      for (id, lock) in catalog.tree.locks where lock.isOpen {
        guard let folder = catalog.tree.entries[id], catalog.isUnfinished(folder) else { continue }
        monitor.notice(
          "Not all in '\(catalog.tree.path(of: folder))' is under its password yet. Run 'coffer folder protect' on it again."
        )
      }
    }
    try foldStrays()
  }

  /// Drops keys, and all that was opened with them. It touches no file, so it cannot be held up.
  private func close(where isGoing: (Identifier) -> Bool) {
    state.catalog.withLock { catalog in
      state.folderKeys.withLock { keys in
        if keys.keys.contains(where: isGoing) {
          catalog = nil
          dropPreviews()
        }
        keys = keys.filter { !isGoing($0.key) }
      }
    }
  }
}
