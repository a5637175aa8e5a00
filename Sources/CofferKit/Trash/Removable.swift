import CofferCatalog
import CofferLedger

/// What one request to remove things means.
struct Removable: Sendable {
  private(set) var entries: [Entry] = []
  /// The rows of this device's own trash.
  private var kept: [OwnTrash.Row] = []
  /// The locked folders that go with all that they hold.
  private(set) var lockedFolders: [ItemPath] = []
  /// Whether other devices have any of it.
  private(set) var isShared = false
  /// Whether the person has said which things, and so means even the only whole form of a file.
  private var isNamed = true

  init(_ paths: [ItemPath], in snapshot: Snapshot, recursively: Bool, purging: Bool, isProven: Bool)
    throws
  {
    let (tree, own) = (snapshot.tree, purging ? try OwnTrash(snapshot, isProven: isProven) : nil)
    for path in paths {
      let (found, rows) =
        try own.map { try Self.find(path, in: snapshot, and: $0) } ?? (snapshot.target(path), [])
      let below = rows.filter(\.entry.isFolder).flatMap { own?.rows(inside: $0.path) ?? [] }
      let contents = tree.children(of: found.filter(\.isFolder).map(\.id))
      let isLocked =
        found.contains { tree.locks[$0.id] != nil }
        || rows.contains { $0.entry.isFolder && $0.isLocked }
      guard
        recursively
          || !(isLocked || !below.isEmpty || contents.contains { purging || tree.isLive($0) })
      else {
        throw CofferError(
          .invalid, "'\(path)' is a folder with items in it.", remedy: .removeRecursively)
      }
      entries += found
      kept += rows + below
    }
    lockedFolders = tree.protectedFolders(among: entries).filter { purging || tree.isLive($0) }.map(
      tree.path)
    isShared = entries.contains { tree.protection(of: $0.id).side == .shared }
    // A purge leaves no copy of the same item behind.
    guard let own, !own.rows.isEmpty else { return }
    let ids = Set(
      (entries + tree.descendants(of: entries.map(\.id))).filter { !$0.isFolder }.map(\.id))
    kept += own.rows.filter { ids.contains($0.entry.id) }
  }

  /// Both kinds of trash, whole.
  init(allOf own: OwnTrash, in snapshot: Snapshot) {
    let tree = snapshot.tree
    (entries, kept) = (tree.trashed.compactMap { tree.entries[$0] }, own.rows)
    isNamed = false
    lockedFolders = tree.protectedFolders(among: entries).map(tree.path)
    isShared = entries.contains { tree.protection(of: $0.id).side == .shared }
  }

  /// Throws if a locked folder would be erased for someone who only found the vault unlocked.
  func requireProof(_ assurance: Assurance) throws {
    let sealed = kept.filter { $0.isLocked || !$0.entry.locks.isEmpty }.map(\.path)
    guard assurance == .unproven, let folder = (lockedFolders + sealed).first else { return }
    throw CofferError.proofNeeded.introduced(
      by: "You asked to erase the locked folder '\(folder)', and nothing was erased.")
  }

  /// Returns how many items it erased.
  func purge(in transaction: inout Transaction, _ assurance: Assurance) throws -> Int {
    try requireProof(assurance)
    let inVault = Set(
      (entries + transaction.snapshot.tree.descendants(of: entries.map(\.id))).map(\.id))
    let others = Set(kept.filter { !$0.entry.isFolder }.map(\.entry.id)).subtracting(inVault)
    let count = try transaction.purge(entries)
    guard isNamed else {
      return try count + others.subtracting(transaction.purge(spare: kept)).count
    }
    try transaction.purge(kept: kept)
    return count + others.count
  }

  /// What a purge of `path` means. An id means the copy in this device's own trash before all else.
  private static func find(_ path: ItemPath, in snapshot: Snapshot, and own: OwnTrash) throws
    -> ([Entry], [OwnTrash.Row])
  {
    let (rows, trashed) = (own.rows(at: path), snapshot.trashed(at: path))
    let isByID = rows.contains { row in
      row.entry.id == path.id
        || path.readings.contains { $0.qualifier.fits(id: "\(row.entry.id)", username: nil) }
    }
    if isByID { return ([], rows) }
    guard !rows.isEmpty || !trashed.isEmpty else {
      do { return (try snapshot.target(path), []) } catch let error as CofferError
        where own.withheld > 0 && (error.kind == .notFound || error.kind == .locked)
      { throw CofferError.passwordNeeded }
    }
    let live = snapshot.entries(named: path)
    guard live.isEmpty else {
      let gone = trashed + rows.map(\.entry)
      let choices =
        live.map { "\(path.choice(of: $0, among: live + gone)) = \($0.id) (live)" }
        + gone.map { "\(path.choice(of: $0, among: live + gone)) = \($0.id) (in the trash)" }
      throw CofferError(
        .conflict,
        "'\(path)' is both live and in the trash. Say which: \(Array(choices.prefix(10)).alternatives)."
      )
    }
    return (trashed, rows)
  }
}
