import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSystem

/// What is to be done with a folder's password.
package enum FolderWork: UInt8, Sendable, BinaryCoded {
  case protecting, opening, unprotecting

  package init(from reader: inout ByteReader) throws { self = try reader.choice() }
  package func write(to writer: inout ByteWriter) { writer.byte(rawValue) }
}

/// Folders with a password of their own. While one is locked, nothing in it shows anywhere.
extension Vault {
  typealias Opened = [(wrap: FolderWrap, key: Key<Role.Sealing>)]

  /// Gives a folder a password, encrypts all that it holds a second time, history included, and
  /// locks it. If this is cut short, opening the folder finishes it.
  public func protect(folder path: ItemPath, with password: Password) throws {
    try protect(folder: path, with: password, creating: false)
  }

  /// - Parameter creating: Whether to make the folder if it is not there.
  package func protect(folder path: ItemPath, with password: Password, creating: Bool) throws {
    try translatingErrors {
      try password.validate()
      let present = try read { snapshot in
        try creating && snapshot.folders(at: path).isEmpty
          ? [] : snapshot.wraps(at: path, for: .protecting)
      }
      let new = Key<Role.Sealing>.random()
      let (wrap, key) =
        try present.isEmpty
        ? (wrap(new, id: .random(), under: password), new) : open(present, with: password)[0]
      defer { close { $0 == wrap.key } }
      var hadItems = false
      try inRounds(to: "protect a folder") { transaction in
        if creating, transaction.snapshot.folders(at: path).isEmpty {
          try transaction.snapshot.requireFree(ItemPath(names: path.names))
          try transaction.makeFolders(path)
        }
        if transaction.snapshot.shared.entries[wrap.key] == nil {
          guard try transaction.snapshot.wraps(at: path, for: .protecting).isEmpty else {
            throw CofferError.changedMeanwhile
          }
          try transaction.lock(transaction.snapshot.folder(path)[0], with: wrap, key)
          hadItems = !transaction.snapshot.sight.untidy.isEmpty
        }
        try transaction.remember([wrap])
        try transaction.admit([wrap.key: key])
        return try transaction.tidy(budget: round)
      }
      if hadItems { try tellOfCopies(.locked) }
    }
  }

  /// Takes a folder's password away. If this is cut short, calling it again finishes it.
  public func unprotect(folder path: ItemPath, with password: Password) throws {
    try translatingErrors {
      let opened = try open(read { try $0.wraps(at: path, for: .unprotecting) }, with: password)
      let keys = Dictionary(opened.map { ($0.wrap.key, $0.key) }) { first, _ in first }
      defer { close { keys[$0] != nil } }
      var (folder, renamed) = (Tree.top, ItemPath?.none)
      try inRounds(to: "give up a folder's key") { transaction in
        try transaction.remember(opened.map(\.wrap))
        try transaction.admit(keys)
        if folder == Tree.top || transaction.snapshot.tree.locks[folder] != nil {
          (folder, renamed) = try Self.removeLocks(
            at: path, withKeys: Array(keys.keys), &transaction)
        }
        return try transaction.unseal(Array(keys.keys), budget: round)
          && transaction.tidy(budget: round)
      }
      if let renamed {
        monitor.notice(
          "Another locked folder is called '\(path)' too, so this one is now '\(renamed)'.")
      }
      try tidy(releasing: true)
      try requireNothingLeft(in: folder, at: renamed ?? path, tried: Array(keys.keys))
    }
  }

  /// Shows what a locked folder holds, in every copy of this value, until ``lock(folder:)``. What
  /// other devices have put there unsealed is sealed now.
  public func unlock(folder path: ItemPath, with password: Password) throws {
    try translatingErrors {
      try admit(open(read { try $0.wraps(at: path, for: .opening) }, with: password))
    }
  }

  /// Drops a folder's key, or with nil, every folder's.
  public func lock(folder path: ItemPath? = nil) throws {
    let keys = try path.map { path in try read { try $0.wraps(at: path, for: .opening).map(\.key) }
    }
    close { keys?.contains($0) != false }
  }

  /// Wraps the folder's key under a new password, and erases the old wrap. No item is touched.
  public func changePassword(ofFolder path: ItemPath, from old: Password, to new: Password) throws {
    try translatingErrors {
      try new.validate()
      let opened = try open(read { try $0.wraps(at: path, for: .opening) }, with: old)
      let wraps = try opened.map { try wrap($0.key, id: $0.wrap.key, under: new) }
      try write { transaction in
        for wrap in wraps { try transaction.replaceWraps(with: wrap) }
        try transaction.releaseOwnTrash()
      }
      guard try read({ !$0.shared.remotes.isEmpty }) else { return }
      monitor.notice(
        "Each other device can bring the old password back for 30 days, or until the new one is given there."
      )
    }
  }

  /// Throws what that work on a folder would whatever the password, so that nobody types one in
  /// vain. Returns whether the folder has a password.
  package func checkFolder(_ path: ItemPath, for work: FolderWork) throws -> Bool {
    try read { try !$0.wraps(at: path, for: work).isEmpty }
  }

  /// Whether a path leads through a folder that is locked.
  package func isInLockedFolder(_ path: ItemPath) throws -> Bool {
    try read { (try? $0.requireOpen(path.parent)) == nil }
  }

  /// The same vault with every folder open that `password` opens. Other copies see no change.
  package func opening(foldersWith password: Password) throws -> Vault {
    try translatingErrors {
      let wraps = try read { try $0.wrapsInUse() }
      guard !wraps.isEmpty else { return self }
      return try apart(with: open(wraps, with: password))
    }
  }

  func apart(with opened: Opened) throws -> Vault {
    let keys = catalog.openKeys.merging(opened.map { ($0.wrap.key, $0.key) }) { $1 }
    let apart = Vault(
      monitor: monitor, isProven: isProven, store: store, door: door,
      catalog: Catalog(in: storage, reserve: catalog.reserve, on: catalog.device, folderKeys: keys),
      state: State(opener: state.opener.withLock { $0 }))
    try apart.admit(opened)
    return apart
  }

  /// Seals and joins what other devices have left unsealed or in parts, as far as the keys at hand
  /// reach. If that fails, it only waits for the next time.
  ///
  /// - Parameter releasing: Whether to let go too of what this device's own trash no longer needs.
  func tidy(releasing: Bool = false) throws {
    do {
      while try read({ !$0.sight.untidy.isEmpty }),
        try !writeCopying({ try $0.tidy(budget: round) })
      {
        try monitor.cancellation.check()
      }
      if try releasing && read({ try !$0.needlessCopies().isEmpty }) {
        try write { try $0.releaseOwnTrash() }
      }
    } catch let error as CofferError where error.kind != .cancelled {
      monitor.notice("Some changes from another device are not sealed or joined yet. \(error)")
    }
  }

  /// Whoever takes something from the other devices should know that those keep it for a while.
  func tellOfCopies(_ removal: Removal) throws {
    guard try read({ !$0.shared.remotes.isEmpty }) else { return }
    monitor.notice(
      "Each other device keeps a copy in its own trash for 30 days"
        + (removal == .locked ? ", or until the folder is opened there" : "")
        + ". To erase it sooner, sync there and run 'coffer trash empty'.")
  }

  /// How many bytes are moved between commits.
  private var round: Int { 1024 * heap.geometry.blockSize }

  /// Commits what `step` changes until it returns true.
  private func inRounds(to action: String, _ step: (inout Transaction) throws -> Bool) throws {
    var isDone = false
    while !isDone {
      try monitor.cancellation.check()
      isDone = try writeCopying { transaction in
        try transaction.snapshot.requireComplete(to: action)
        return try step(&transaction)
      }
    }
  }

  /// Returns the folder, and its new path if it had to leave that of another locked one, which would
  /// have taken it in.
  private static func removeLocks(
    at path: ItemPath, withKeys keys: [Identifier], _ transaction: inout Transaction
  ) throws -> (Identifier, ItemPath?) {
    let all = try transaction.snapshot.folder(path)
    let own = all.filter { transaction.snapshot.keys(of: [$0]).contains(where: keys.contains) }
    guard let first = own.first else { throw CofferError.changedMeanwhile }
    let old = transaction.snapshot.tree.path(of: first)
    let isShared = transaction.snapshot.entries(at: old, .exact).contains { twin in
      !twin.locks.isEmpty && !own.contains { $0.id == twin.id }
    }
    let new = isShared ? transaction.snapshot.freePath(like: old) : old
    for folder in own
    where isShared || transaction.snapshot.tree.parent(of: folder) != folder.parent {
      try transaction.move(
        folder, to: transaction.snapshot.tree.parent(of: folder), title: new.names.last ?? "")
    }
    try transaction.removeLocks(of: own.compactMap { transaction.snapshot.tree.entries[$0.id] })
    return (first.id, isShared ? new : nil)
  }

  private func requireNothingLeft(in folder: Identifier, at path: ItemPath, tried: [Identifier])
    throws
  {
    let left = try read { snapshot in
      Set(snapshot.sight.hidden.values.compactMap(\.self)).filter {
        snapshot.sight.homes[$0] == folder
      }
    }
    guard !left.isEmpty else { return }
    throw CofferError(
      .locked,
      left.isSubset(of: tried)
        ? "That is done, but '\(path)' holds items that cannot be opened now. Run the same command again when they can."
        : "That is done, but '\(path)' was protected on another device too. Run the same command again, with the password that it got there."
    )
  }

  private func wrap(_ key: Key<Role.Sealing>, id: Identifier, under password: Password) throws
    -> FolderWrap
  {
    try FolderWrap(
      key, id: id, password: password.bytes, cost: store.environment.sideCost,
      vault: storage.keyring.vault)
  }

  /// The wraps that `password` opens, with their keys; at least one. A wrong password earns the
  /// delays that one for the vault does.
  func open(_ wraps: [FolderWrap], with password: Password) throws -> Opened {
    guard wraps.allSatisfy({ $0.cost.isWithinCeiling && store.environment.isCostlyEnough($0.cost) })
    else { throw Malformed() }
    let opened = try wraps.compactMap { wrap in
      try wrap.unwrap(with: password.bytes, vault: storage.keyring.vault).map { (wrap, $0) }
    }
    // Anyone who holds the vault can make a folder of their own, so a right one forgives nothing.
    try store.throttled(at: door, monitor) { opened.isEmpty ? false : nil }
    guard !opened.isEmpty else {
      throw CofferError(.wrongPassword, "Wrong folder password. Check Caps Lock, then try again.")
    }
    return opened
  }

  private func admit(_ opened: Opened) throws {
    catalog.admit(Dictionary(opened.map { ($0.wrap.key, $0.key) }) { first, _ in first })
    let isDue = try read { snapshot in
      opened.contains { snapshot.shared.memos[$0.wrap.id] == nil } || snapshot.hasTrashToNote
    }
    if isDue {
      // A store that cannot be written to still opens. It only keeps copies for longer.
      do { try write { try $0.remember(opened.map(\.wrap)) } } catch let error as CofferError
        where error.kind == .failed
      {}
    }
    try tidy(releasing: true)
  }

  private func close(where isGoing: (Identifier) -> Bool) {
    if catalog.close(where: isGoing) { dropPreviews() }
  }
}
