import CofferCrypto
import CofferSystem

/// Removing items, and getting them back.
extension Vault {
  /// Moves items to the trash, which keeps them for 30 days. All go, or none does.
  ///
  /// - Parameters:
  ///   - recursively: Whether a folder may go with all that it holds.
  ///   - purging: Whether to erase them for good, history and keys included, in place of trashing
  ///     them. A path may then be one in the trash. ``compact()`` gives the space back.
  /// - Returns: How many items went, not counting folders.
  @discardableResult
  public func remove(_ paths: [ItemPath], recursively: Bool = false, purging: Bool = false) throws
    -> Int
  {
    let (count, locked) = try write { catalog in
      let entries = try removable(paths, in: catalog, recursively: recursively, purging: purging)
      let locked = catalog.protectedFolders(among: entries).filter {
        purging || catalog.tree.isLive($0)
      }.map(catalog.tree.path)
      return (try catalog.delete(entries, purging ? .purge : .trash, at: now), locked)
    }
    for path in locked {
      monitor.notice("The locked folder '\(path)' went with all that it holds.")
    }
    return count
  }

  /// Throws what purging `paths` would, so that nobody is asked to confirm it in vain.
  package func checkPurge(of paths: [ItemPath], recursively: Bool) throws {
    try read { catalog in
      let entries = try removable(paths, in: catalog, recursively: recursively, purging: true)
      for path in catalog.protectedFolders(among: entries).map(catalog.tree.path) {
        monitor.notice("'\(path)' is a locked folder. All that it holds would be erased.")
      }
    }
  }

  private func removable(_ paths: [ItemPath], in catalog: Catalog, recursively: Bool, purging: Bool)
    throws -> [Entry]
  {
    try paths.flatMap { path in
      let trashed = purging && catalog.entries(at: path).isEmpty ? catalog.trashed(at: path) : []
      let found = trashed.isEmpty ? try catalog.target(path) : trashed
      let contents = catalog.tree.children(of: found.filter(\.isFolder).map(\.id))
      let isLocked = found.contains { catalog.tree.locks[$0.id] != nil }
      guard recursively || !(isLocked || contents.contains { purging || catalog.tree.isLive($0) })
      else {
        throw CofferError(
          .invalid, "'\(path)' is a folder with items in it. Add -r to remove them all.")
      }
      return found
    }
  }

  /// What is in the trash, under the paths that it had.
  ///
  /// - Parameter recursively: Whether to list too what went there inside a folder.
  public func trash(recursively: Bool = false) throws -> [Item] {
    purgeExpired()
    return try read { catalog in
      if !catalog.expiredTrash(at: now).isEmpty, !catalog.dayKeys.isClockBelieved {
        monitor.notice(
          "Items are kept past their 30 days, because the clock is not synchronised and may have "
            + "jumped. 'coffer fade' confirms the date, and 'coffer trash empty' erases them all.")
      }
      let tree = catalog.tree
      return try tree.trashed.compactMap { tree.entries[$0] }
        .filter { recursively || tree.entries[tree.parent(of: $0)]?.presence != $0.presence }
        .map { try describe($0, in: tree) }.sortedByPath
    }
  }

  /// Takes an item out of the trash, or a folder with all that went there with it.
  ///
  /// - Parameter destination: Its new path. By default the one that it had.
  @discardableResult
  public func restore(_ path: ItemPath, to destination: ItemPath? = nil) throws -> Item {
    try write { catalog in
      let found = catalog.trashed(at: path)
      guard let first = found.first else {
        throw CofferError(
          .notFound, "'\(path)' is not in the trash. See what is with 'coffer trash'.")
      }
      guard found.count == 1 || found.allSatisfy({ $0.isFolder && $0.presence == first.presence })
      else {
        throw catalog.ambiguity(path, found)
      }
      let old = catalog.tree.path(of: first)
      let isInto = destination.map {
        $0.isFolderOnly || $0 == .top || (!first.isFolder && !catalog.folders(at: $0).isEmpty)
      }
      let target = destination.map { isInto == true ? $0.appending(first.title) : $0 } ?? old
      let inside = catalog.tree.descendants(of: found.map(\.id)).filter {
        $0.presence == first.presence
      }
      for entry in [first] + inside {
        let place = ItemPath(
          names: target.names + catalog.tree.path(of: entry).names.dropFirst(old.names.count))
        // Folders of one name become one, which must not be half in and half out of a lock.
        let twins = entry.isFolder ? catalog.folders(at: place, .exact) : []
        if !twins.isEmpty, (twins + [entry.id]).allSatisfy({ catalog.tree.locks[$0] == nil }) {
          continue
        }
        guard catalog.entries(at: place, .exact).isEmpty else {
          throw CofferError(.conflict, "'\(place)' is taken now. Restore it elsewhere with --to.")
        }
        if entry.id == first.id { try catalog.requireFree(place, .exact) }
      }
      let parent = try catalog.makeFolders(target.parent, at: now)
      for entry in inside { try catalog.save(try storage.open(entry).finish(at: now)) }
      return try found.map { entry in
        var open = try storage.open(entry)
        open.set(Field.title, open: target.names.last?.bytes ?? [])
        open.set(Field.parent, open: parent.encoded)
        return try save(open, in: &catalog)
      }[0]
    }
  }

  /// Erases all that is in the trash, for good. Returns how many items that was.
  @discardableResult
  public func emptyTrash() throws -> Int {
    try write { catalog in
      try catalog.delete(
        catalog.tree.trashed.compactMap { catalog.tree.entries[$0] }, .purge, at: now)
    }
  }
}
