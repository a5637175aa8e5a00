import CofferCatalog
import CofferCrypto
import CofferLedger

/// What is to be done with a folder's password.
package enum FolderWork: String, Codable, Sendable {
  case protecting, opening, unprotecting
}

/// Which of a folder's keys some work needs a password for.
extension Snapshot {
  /// The keys that some folders are locked with, and those that they had and that still hide items.
  func keys(of folders: [Entry]) -> [Identifier] {
    let former = visibility.homes.filter { _, home in folders.contains { $0.id == home } }.keys
      .sorted()
    return (folders.flatMap { tree.locks[$0.id]?.keys ?? [] } + former).withoutRepeats
  }

  /// The wraps at a path that some work needs a password for. None only for a first protection.
  func wraps(at path: ItemPath, for work: FolderWork) throws -> [FolderWrap] {
    let folders = try folder(path)
    // It may have been given by its id.
    let path = tree.path(of: folders[0])
    let present = folders.flatMap { tree.locks[$0.id]?.keys ?? [] }.withoutRepeats
    let keys = work == .protecting ? present : keys(of: folders)
    if work == .protecting { try requireProtectable(folders, lockedWith: present, at: path) }
    guard work == .protecting || !keys.isEmpty else {
      throw CofferError(.invalid, "'\(path)' has no password of its own.", remedy: .protectFolder)
    }
    let wraps = try wraps(of: keys)
    guard keys.isEmpty || !wraps.isEmpty else {
      throw CofferError(
        .damaged,
        "The key to '\(path)' is missing. Sync every device, or restore an archive that has the folder."
      )
    }
    return wraps
  }

  /// Every wrap that opens something: in the vault, or in this device's own trash.
  func wrapsInUse() throws -> [FolderWrap] {
    let kept = try keptCopies.map(\.copy).flatMap { copy in
      try copy.entry.record.envelopes.compactMap(\.seal.lock) + [copy.lock].compactMap(\.self)
    }
    return try wraps(of: Set(visibility.homes.keys).union(kept).sorted())
  }

  private func requireProtectable(
    _ folders: [Entry], lockedWith keys: [Identifier], at path: ItemPath
  )
    throws
  {
    let inside = tree.descendants(of: folders.map(\.id))
    let isUnfinished =
      keys.contains { visibility.unsealed[$0] != nil }
      || inside.contains { visibility.untidy.contains($0.id) }
    guard keys.isEmpty || isUnfinished else {
      throw CofferError(
        .conflict, "'\(path)' has a password already.", remedy: .changeFolderPassword)
    }
    guard tree.protection(of: folders[0].id).lock == nil, gates(of: folders[0].id).isEmpty,
      inside.allSatisfy({ tree.locks[$0.id] == nil })
    else { throw CofferError.nestedLock(path) }
  }
}
