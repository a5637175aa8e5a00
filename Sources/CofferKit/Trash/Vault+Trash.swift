import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSystem

/// Removing items, and getting them back. The trash also shows what this device alone keeps,
/// because a sync would have taken it from here.
extension Vault {
  /// Moves items to the trash, which keeps them for 30 days. All go, or none does.
  ///
  /// - Parameters:
  ///   - recursively: Whether a folder may go with all that it holds.
  ///   - purging: Whether to erase them for good, history and keys included, in place of trashing
  ///     them. A path may then be one in the trash, unless it is a live one too. ``compact()``
  ///     gives the space back.
  /// - Returns: How many items went, not counting folders.
  @discardableResult
  public func remove(_ paths: [ItemPath], recursively: Bool = false, purging: Bool = false) throws
    -> Int
  {
    let (count, locked, isShared) = try write { transaction in
      let going = try Removable(
        paths, in: transaction.snapshot, recursively: recursively, purging: purging,
        isProven: isProven)
      let count = purging ? try going.purge(in: &transaction) : try transaction.trash(going.entries)
      return (count, going.lockedFolders, going.isShared)
    }
    for path in locked {
      monitor.notice("The locked folder '\(path)' went with all that it holds.")
    }
    if purging && isShared { try tellOfCopies(.purged) }
    return count
  }

  /// Throws what purging `paths` would, so that nobody is asked to confirm it in vain.
  package func checkPurge(of paths: [ItemPath], recursively: Bool) throws {
    let going = try read {
      try Removable(paths, in: $0, recursively: recursively, purging: true, isProven: isProven)
    }
    for path in going.lockedFolders {
      monitor.notice("'\(path)' is a locked folder. All that it holds would be erased.")
    }
  }

  /// What is in the trash, under the paths that it had.
  ///
  /// - Parameter recursively: Whether to list too what went there inside a folder.
  public func trash(recursively: Bool = false) throws -> [Item] {
    catalog.keepUp(monitor)
    return try read { snapshot in
      let (tree, own) = (snapshot.tree, try OwnTrash(snapshot, isProven: isProven))
      let kept = try (recursively ? own.rows : own.outermost).map(own.describe)
      let isOverdue =
        !snapshot.dueTrash.isEmpty || kept.contains { $0.expires.map { $0.instant <= now } == true }
      if isOverdue, !catalog.device.isClockBelieved {
        monitor.notice(
          "Items are kept past their 30 days, because the clock is not synchronised and may have "
            + "jumped. 'coffer fade' confirms the date, and 'coffer trash empty' erases them all.")
      }
      tellOfWithheld(in: own)
      let trashed = try tree.trashed.compactMap { tree.entries[$0] }
        .filter { recursively || tree.entries[tree.parent(of: $0)]?.presence != $0.presence }
        .map(snapshot.describe)
      return (trashed + kept).sortedByPath
    }
  }

  /// Takes an item out of the trash, or a folder with all that went there with it. For a live
  /// folder, it brings back all that this device's own trash has from there.
  ///
  /// - Parameter destination: Its new path. By default the one that it had.
  @discardableResult
  public func restore(_ path: ItemPath, to destination: ItemPath? = nil) throws -> Item {
    let (item, notices) = try writeCopying { transaction in
      var restoring = Restoring(path, to: destination, isProven: isProven)
      return (try restoring.run(in: &transaction), restoring.notices)
    }
    notices.forEach(monitor.notice)
    return item
  }

  /// Erases all that is in the trash, for good. Returns how many items that was. The only whole
  /// form of a file that the vault still has stays.
  @discardableResult
  public func emptyTrash() throws -> Int {
    let (count, own, isShared) = try write { transaction in
      let own = try OwnTrash(transaction.snapshot, isProven: isProven)
      let going = Removable(allOf: own, in: transaction.snapshot)
      return (try going.purge(in: &transaction), own, going.isShared)
    }
    tellOfWithheld(in: own)
    try read(tellOfWholeCopies)
    if isShared { try tellOfCopies(.purged) }
    return count
  }

  /// Whether the trash has more to show once the vault's password has been given.
  package func isTrashWithheld() throws -> Bool {
    try read { try OwnTrash($0, isProven: isProven).withheld > 0 }
  }

  func tellOfWholeCopies(in snapshot: Snapshot) throws {
    guard case let count = try snapshot.countWholeOnlyAsKept(), count > 0 else { return }
    monitor.notice(
      "\(count == 1 ? "1 item is" : "\(count) items are") whole only in this device's own trash, which keeps that until the new form has arrived. See 'coffer trash --all -r', and get it with 'coffer trash restore --to'."
    )
  }

  func tellOfWithheld(in own: OwnTrash) {
    guard own.withheld > 0 else { return }
    monitor.notice(
      "This device's own trash also keeps \(own.withheld == 1 ? "1 item" : "\(own.withheld) items") of a locked folder. Run 'coffer trash --all' and give the vault's password."
    )
  }
}
