import CofferCatalog
import CofferCrypto
import CofferExchange
import CofferLedger
import CofferSystem

/// Where in the vault a node of the file belongs: in which folder, and whether in the trash.
struct Destination {
  /// That of the nearest group above it that the mirror may still change.
  let folder: Identifier
  /// With the folders that are shown as one with it, if it is the mirror's own.
  private let folders: [Identifier]
  private let roots: [Identifier]
  private let node: KeePassNode
  private let document: KeePassDocument

  init(
    of node: KeePassNode, in document: KeePassDocument, _ scope: MirrorScope, _ ids: MirrorIDs,
    _ snapshot: Snapshot
  ) {
    let groups =
      document.lineage(of: node).map(\.parent)
      + [document.binned(node)?.formerParent].compactMap(\.self)
    let inScope = groups.lazy.compactMap { ids.owner(of: $0, in: snapshot) }.first {
      scope.ids.contains($0) && snapshot.tree.entries[$0]?.isFolder == true
    }
    (folder, folders) = (inScope ?? scope.folder, inScope.map { [$0] } ?? scope.roots)
    (roots, self.node, self.document) = (scope.roots, node, document)
  }

  // MARK: A new node

  /// The item that it is, if the vault had that before it met the file: one with its title and user name.
  /// With no user name to go by, as for two people's cards, no secret may differ either.
  func unmirroredTwin(_ ids: MirrorIDs, _ records: RecordReader, in snapshot: Snapshot) throws
    -> Identifier?
  {
    guard document.binned(node) == nil else { return nil }
    let (version, namesakes) = try namesakes(in: snapshot)
    let theirs = version.settingsByField
    return try namesakes.first { entry in
      guard (entry.username ?? "") == version.username, document.nodes[ids.uuid(of: entry)] == nil
      else { return false }
      guard version.username.bytes.isEmpty else { return true }
      return try asWritten(entry, records, in: snapshot).allSatisfy { field, own in
        if case .open = own { true } else { theirs[field] ?? own == own }
      }
    }?.id
  }

  /// Whether another Coffer has written it, and the vault has its very like. Two vaults that are joined by
  /// two files would else pass each item round for ever, as a new one each time.
  func hasEcho(_ records: RecordReader, in snapshot: Snapshot) throws -> Bool {
    guard !node.isGroup, node.customKeys.contains(where: { $0.hasPrefix(MirrorIDs.stampPrefix) })
    else { return false }
    let (version, namesakes) = try namesakes(in: snapshot)
    return try namesakes.contains {
      try asWritten($0, records, in: snapshot) == version.settingsByField
    }
  }

  /// An item as it would be read from the file.
  private func asWritten(_ entry: Entry, _ records: RecordReader, in snapshot: Snapshot) throws
    -> Settings
  {
    let own = try records.version(of: snapshot.open(entry)) { _, _ in false }
    return try document.asReadBack(own, of: entry.type, in: node.parent).settingsByField
  }

  private func namesakes(in snapshot: Snapshot) throws -> (IncomingItem.Version, [Entry]) {
    let type = try document.type(of: node)
    let version = try document.version(document.state(of: node), of: node, as: type)
    let all = snapshot.tree.children(of: folders, titled: version.title)
    return (version, all.filter { $0.type == type && snapshot.mayBeMirrored($0) })
  }

  // MARK: Moves and the recycle bin

  /// - Parameter before: The record before the node's changes were applied to it.
  func placing(
    _ record: Record, was before: Record, _ changes: NodeChanges, _ ids: MirrorIDs, isCopy: Bool,
    in snapshot: Snapshot
  ) throws -> Record {
    guard record.hasOpenChanges else { return record }
    let depth = snapshot.tree.entries[folder].map { snapshot.tree.path(of: $0).names.count } ?? 0
    guard depth < ItemPath.depthLimit else {
      throw CofferError(
        .invalid,
        "Folders may be nested at most \(ItemPath.depthLimit) deep. Move it nearer the top.")
    }
    // Whether a folder is the one in which the node was before.
    func wasSeen(_ folder: Identifier) -> Bool {
      guard let place = changes.lineage.place, place != Stamp.bin else { return true }
      return place == document.id
        ? roots.contains(folder) : ids.owner(of: place, in: snapshot) == folder
    }
    guard let binned = document.binned(node) else {
      return moved(record, changes, isCopy: isCopy, wasSeen, in: snapshot)
    }
    guard record.presence == .live else { return record }
    let id = changes.edits.id(ofMoving: binned, to: Stamp.bin)
    let isNews = changes.lineage.place != Stamp.bin && !changes.edits.known.contains(id)
    // An edit that is made in the bin leaves it there. One that is made here beats the deletion.
    // So does one that has just lost a conflict, which whoever deleted the entry has not seen either.
    let open = snapshot.open(record)
    guard
      try !before.hasOpenChanges || before.presence != .live
        || isNews && wasSeen(record.parent) && !open.hasConflict(since: before)
          && changes.showsAll(of: open)
    else { return record }
    var trashed = record
    trashed.trash(as: isNews ? id : .random(), at: changes.now)
    return trashed
  }

  private func moved(
    _ record: Record, _ changes: NodeChanges, isCopy: Bool, _ wasSeen: (Identifier) -> Bool,
    in snapshot: Snapshot
  ) -> Record {
    let id = changes.edits.id(ofMoving: node, to: node.parent)
    let isRestored = changes.lineage.place == Stamp.bin && record.presence != .live
    guard changes.lineage.place != node.parent, !changes.edits.known.contains(id),
      isRestored || !folders.contains(record.parent)
    else { return record }
    var open = snapshot.open(record)
    // With no stamp to say otherwise, a place where it has been before may be that of a stale copy.
    if changes.edits.stamp == nil,
      isCopy || open.hasHad(.open(ByteString(folder.encoded)), in: Field.parent),
      !node.lastMove.isAfter(record.edits.last?.time)
    {
      return record
    }
    // A ring of folders would show at the top of the vault.
    let above = snapshot.tree.entries[folder].map { [$0] + snapshot.tree.ancestors(of: $0) } ?? []
    guard !above.contains(where: { $0.id == record.id }) else { return record }
    open.set(Field.parent, open: folder.encoded)
    return open.finish(as: id, at: changes.now) {
      wasSeen((try? Identifier(decoding: $0.data)) ?? .zero)
    }
  }
}
