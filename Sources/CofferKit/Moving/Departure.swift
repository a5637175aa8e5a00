import CofferCatalog
import CofferCrypto
import CofferLedger

/// All that some paths stand for in the vault that it is to leave: what they name, and what that
/// holds, live or trashed.
struct Departure: Sendable {
  struct Member: Sendable {
    let entry: Entry
    let record: Record
    let path: ItemPath
    let parent: Identifier
    let keeping: Keeping
    let isLive: Bool
    let isInLockedFolder: Bool

    /// A live folder is no more than its path, and joins any that the other vault has there.
    var isCopied: Bool { !(entry.isFolder && isLive) }
  }

  /// A trashed folder comes before what it holds.
  let members: [Member]
  /// The locked folders among them, and those that hold any of them.
  let lockedFolders: [ItemPath]

  /// Throws unless all of it can be seen, and has one value for each field.
  init(_ paths: [ItemPath], in snapshot: Snapshot) throws {
    try snapshot.requireComplete(to: "move anything to another vault")
    let tree = snapshot.tree
    let named = try paths.flatMap { path in
      guard path.id.flatMap({ snapshot.visibility.hidden[$0] }) == nil else {
        throw CofferError.folderPasswordNeeded
      }
      return try snapshot.target(path)
    }
    var seen: Set<Identifier> = []
    let entries = (named + tree.descendants(of: named.filter(\.isFolder).map(\.id))).filter {
      seen.insert($0.id).inserted
    }
    let above = named.flatMap { tree.ancestors(of: $0) }.filter { seen.insert($0.id).inserted }
    if let waiting = try snapshot.waiting().first(where: { seen.contains($0.folder.id) }) {
      throw CofferError(.locked, message: waiting.message)
    }
    lockedFolders = try (entries + above).filter { tree.locks[$0.id] != nil }.map { folder in
      guard tree.isLive(folder) else {
        throw CofferError(
          .conflict,
          "The locked folder '\(tree.path(of: folder))' is in the trash. Restore or erase it first."
        )
      }
      guard tree.locks[folder.id]?.isOpen == true else { throw CofferError.folderPasswordNeeded }
      // Its purge would take those too.
      guard
        !snapshot.visibility.hidden.values.contains(where: folder.locks.map(Optional.some).contains)
      else {
        throw CofferError(
          .locked, "Some items in '\(tree.path(of: folder))' cannot be opened here.",
          remedy: .verify)
      }
      return tree.path(of: folder)
    }.withoutRepeats
    members = try entries.map { try Member($0, in: snapshot) }
  }

  /// Whether it has the same members as `other`, and none has been changed.
  func isAsItWas(in other: Departure) -> Bool {
    func edits(_ departure: Departure) -> [Identifier: Set<Identifier>] {
      Dictionary(
        uniqueKeysWithValues: departure.members.map { ($0.entry.id, Set($0.record.openEdits)) })
    }
    return edits(self) == edits(other)
  }

  /// Erases it, with any copy of the same items in this device's own trash.
  func purge(in transaction: inout Transaction) throws {
    let ids = Set(members.filter { !$0.entry.isFolder }.map(\.entry.id))
    let kept = try OwnTrash(transaction.snapshot, isProven: true).rows
    try transaction.purge(kept: kept.filter { ids.contains($0.entry.id) })
    // The shared ledger would commit first, and a crash then leave these without their folders.
    let local = members.filter { $0.keeping != .usual }
    if !local.isEmpty {
      try transaction.purge(local.map(\.entry))
      try transaction.commit()
    }
    try transaction.purge(members.filter { $0.keeping == .usual }.map(\.entry))
  }
}

extension Departure.Member {
  fileprivate init(_ entry: Entry, in snapshot: Snapshot) throws {
    let tree = snapshot.tree
    self.init(
      entry: entry, record: try entry.record, path: tree.path(of: entry),
      parent: tree.parent(of: entry), keeping: tree.protection(of: entry.id).keeping,
      isLive: tree.isLive(entry), isInLockedFolder: !snapshot.gates(of: entry.id).isEmpty)
    guard !isLive || entry.isFolder || snapshot.open(record).conflicts.isEmpty else {
      throw CofferError(
        .conflict, "'\(path)' was changed on two devices at once.", remedy: .settleConflicts)
    }
  }
}

extension CofferError {
  static let folderPasswordNeeded = CofferError(
    .locked,
    "Some of that is in a locked folder. Give the folder's password: it is locked with the same in the other vault. Folders with different passwords go one at a time."
  )
}
