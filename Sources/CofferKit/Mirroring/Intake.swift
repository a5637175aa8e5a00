import CofferBlocks
import CofferCatalog
import CofferCrypto
import CofferExchange
import CofferLedger
import CofferSystem

/// Takes into the vault what has been changed in a mirror's file, and in any copies of it. It touches no
/// record outside the mirror's scope, erases nothing, and takes no missing entry for a deleted one.
struct Intake {
  private(set) var ids: MirrorIDs
  /// The records that it has changed, and those of them that it has put in the trash.
  private(set) var changed: Set<Identifier> = []
  private(set) var trashed: Set<Identifier> = []
  /// Those in which it has made a conflict.
  private(set) var contested: Set<Identifier> = []
  /// New records in the trash, each with what was changed in an entry after its item had left.
  private(set) var salvaged: [Identifier] = []
  /// The nodes that could not be taken in. They must stay as they are.
  private(set) var failures: [Identifier: CofferError] = [:]
  /// The entries that are new while the mirror's folder is locked or gone.
  private(set) var homeless: Set<Identifier> = []
  private(set) var waiting: Waiting
  /// How many entries that waited have been written over or deleted.
  private(set) var vanished = 0
  /// Whether the file's stamps are too old to tell the next change by.
  private(set) var needsStamps = false

  /// The nodes that may hold something which the vault has not taken in.
  var untaken: Set<Identifier> { waiting.written.union(failures.keys).union(homeless) }

  private var scope: MirrorScope
  private let bases: [Identifier: Base]
  private let attachments: IncomingAttachments
  private let reader: StreamReader
  private let isJoining: Bool

  init(
    of mirror: Mirror, in snapshot: Snapshot, _ attachments: IncomingAttachments,
    _ reader: StreamReader, _ patience: Patience
  ) throws {
    bases = try snapshot.bases(of: mirror)
    ids = try MirrorIDs(of: mirror.share, bases: bases, in: snapshot)
    scope = MirrorScope(of: mirror.share.folder, in: snapshot)
    (isJoining, waiting) = (mirror.synced == nil, try Waiting(at: mirror, in: snapshot, patience))
    (self.attachments, self.reader) = (attachments, reader)
  }

  mutating func take(
    _ file: KeePassDocument, copies: [KeePassDocument], into transaction: inout Transaction,
    until stop: Cancellation
  ) throws {
    try finishDepartures(&transaction)
    for (index, document) in ([file] + copies).enumerated() {
      for node in document.all where node.uuid != document.bin {
        try stop.check()
        // A copy may be from before the vault knew the file.
        if index > 0, file.deleted.contains(node.uuid),
          ids.owner(of: node.uuid, in: transaction.snapshot) == nil
        {
          continue
        }
        do {
          try take(node, of: document, isCopy: index > 0, into: &transaction)
        } catch is IncomingAttachments.Wanted {
          continue
        } catch let error as CofferError where [.invalid, .damaged].contains(error.kind) {
          failures[node.uuid] = error
        }
      }
    }
    guard !attachments.isLacking else { throw CofferError.changedMeanwhile }
    vanished = try waiting.countVanished(from: file, but: untaken, ids, transaction.snapshot)
    for document in [file] + copies { try takeDeletions(of: document, into: &transaction) }
    try joinEqualAttachments(&transaction)
    try transaction.settle()
    if !scope.roots.isEmpty, let folder = transaction.snapshot.tree.entries[scope.folder],
      let renamed = try transaction.snapshot.apartFromSuccessors(folder, at: transaction.now)
    {
      try transaction.take(renamed)
      try transaction.settle()
    }
    try renewUUIDs(in: file, &transaction)
  }

  /// What one device has moved out of the mirror stays out, even if another has meanwhile taken in a move
  /// within it. The person has been told that it is private, and may have changed its secret since.
  private mutating func finishDepartures(_ transaction: inout Transaction) throws {
    guard scope.folder != Tree.top else { return }
    let (tree, inside) = (transaction.snapshot.tree, scope.ids.union(scope.roots))
    var hasMoved = false
    for member in scope.members {
      let record = try member.record
      let outside = record.heads(of: Field.parent).last { head in
        guard let folder = try? Identifier(decoding: head.value.data) else { return false }
        return !inside.contains(folder)
          && (folder == Tree.top || tree.entries[folder]?.isPlaced == true)
      }
      guard let outside else { continue }
      var open = transaction.snapshot.open(record)
      open.set(Field.parent, open: Array(outside.value.data))
      try transaction.take(open.finish(at: transaction.now))
      hasMoved = true
    }
    guard hasMoved else { return }
    try transaction.settle()
    scope = MirrorScope(of: scope.folder, in: transaction.snapshot)
  }

  private mutating func take(
    _ node: KeePassNode, of document: KeePassDocument, isCopy: Bool,
    into transaction: inout Transaction
  ) throws {
    if let stamp = bases[node.uuid]?.stamp, stamp.place == document.place(of: node),
      stamp.state == document.state(of: node).digest, !waiting.hasWaited(node.uuid)
    {
      return
    }
    if let earlier = try displaced(in: node, of: document, transaction.snapshot) {
      ids.giveUp(try takeChanges(earlier, of: document, isCopy: true, into: &transaction))
      guard !waiting.written.contains(node.uuid) else { return }
    }
    ids.giveUp(try takeChanges(node, of: document, isCopy: isCopy, into: &transaction))
  }

  /// What another device has written, if a program that merges two copies has put that into the history.
  private func displaced(in node: KeePassNode, of document: KeePassDocument, _ snapshot: Snapshot)
    throws -> KeePassNode?
  {
    let history = document.history(of: node)
    guard !history.isEmpty,
      case let edits = EditIDs(of: node, ids, record: try ids.record(of: node.uuid, in: snapshot)),
      edits.stamp != nil, !edits.isAhead
    else { return nil }
    return history.lastIndex { !edits.awaited(by: $0).isEmpty }.map(node.rewound)
  }

  /// Returns the edits of other devices that it has taken the place of.
  private mutating func takeChanges(
    _ node: KeePassNode, of document: KeePassDocument, isCopy: Bool,
    into transaction: inout Transaction
  ) throws -> [Identifier] {
    let (base, place) = (bases[node.uuid], document.place(of: node))
    let records = RecordReader(document: document, reader: reader)
    let destination = Destination(of: node, in: document, scope, ids, transaction.snapshot)
    var id = ids.owner(of: node.uuid, in: transaction.snapshot)
    if try waits(node, id: id, in: transaction.snapshot) { return [] }
    if id == nil {
      if scope.roots.isEmpty, !node.isGroup, place != Stamp.bin { homeless.insert(node.uuid) }
      guard !scope.roots.isEmpty, !(node.isGroup && place == Stamp.bin) else { return [] }
      if isJoining,
        let twin = try destination.unmirroredTwin(ids, records, in: transaction.snapshot)
      {
        ids.give(node.uuid, to: twin)
        id = twin
      } else if try destination.hasEcho(records, in: transaction.snapshot) {
        return []
      }
    }
    let entry = id.flatMap { scope.ids.contains($0) ? transaction.snapshot.tree.entries[$0] : nil }
    guard entry?.isFolder ?? node.isGroup == node.isGroup else { return [] }
    let stored = try id.flatMap { try transaction.snapshot.shared.entries[$0]?.record }
    let edits = EditIDs(of: node, ids, record: stored)
    let changes = NodeChanges(
      node: node, type: try entry?.type ?? document.type(of: node),
      lineage: Lineage(
        of: node, in: document, edits, record: stored, base: isCopy ? nil : base,
        isOutOfReach: entry == nil),
      edits: edits,
      records: records, attachments: attachments, isFresh: !isJoining,
      now: transaction.now)
    if id != nil, entry == nil {
      if !node.isGroup { try salvage(changes, of: stored, into: &transaction) }
    } else {
      try apply(changes, to: stored, at: destination, isCopy: isCopy, in: &transaction)
    }
    return edits.isAhead ? edits.awaited + document.history(of: node).flatMap(edits.awaited) : []
  }

  private mutating func apply(
    _ changes: NodeChanges, to stored: Record?, at destination: Destination, isCopy: Bool,
    in transaction: inout Transaction
  ) throws {
    let (node, document) = (changes.node, changes.records.document)
    let before = stored ?? Record(id: ids.id(for: node.uuid, as: changes.type), type: changes.type)
    var record = try changes.applied(to: before, in: transaction.snapshot) { open in
      open.set(Field.parent, open: destination.folder.encoded)
      if let created = document.created(node) {
        open.set(Field.created, open: Timestamp(created).encoded)
      }
    }
    let edited = record
    record = try destination.placing(
      record, was: before, changes, ids, isCopy: isCopy, in: transaction.snapshot)
    // That stamp does not name the edits that the record has instead.
    if changes.edits.isAhead { needsStamps = true }
    guard record != before else { return }
    record = transaction.snapshot.apartFromLockedFolders(record, at: transaction.now)
    try transaction.take(record)
    scope.admit(record.id)
    changed.insert(record.id)
    if transaction.snapshot.open(record).hasConflict(since: before) { contested.insert(record.id) }
    if record.presence != .live, before.presence == .live, stored != nil {
      trashed.insert(record.id)
    }
    // Under the same stamp, a return to a state of this very second would pass for an old copy.
    let sharesItsTime = document.history(of: node).contains { $0.time == node.modified }
    if sharesItsTime || stored != nil && (record != edited || !changes.lineage.hasTrail) {
      needsStamps = true
    }
  }

  /// What has left the mirror here does not wait.
  private mutating func waits(_ node: KeePassNode, id: Identifier?, in snapshot: Snapshot) throws
    -> Bool
  {
    guard id.map(scope.ids.contains) != false || mayHaveBeenMovedIn(node, in: snapshot) != nil
    else { return false }
    let ids = ids
    return try waiting.hold(
      node, EditIDs(of: node, ids, record: ids.record(of: node.uuid, in: snapshot)))
  }

  /// The item of a node that is out of scope, if it has no protection and has never been in the mirror here.
  private func mayHaveBeenMovedIn(_ node: KeePassNode, in snapshot: Snapshot) -> Entry? {
    guard bases[node.uuid] == nil, let id = ids.owner(of: node.uuid, in: snapshot),
      let entry = snapshot.tree.entries[id], snapshot.mayBeMirrored(entry)
    else { return nil }
    return entry
  }

  private mutating func salvage(
    _ changes: NodeChanges, of stored: Record?, into transaction: inout Transaction
  ) throws {
    let snapshot = transaction.snapshot
    let movedIn = try mayHaveBeenMovedIn(changes.node, in: snapshot).map { try snapshot.open($0) }
    guard
      let record = try Salvage(
        changes, of: stored, base: bases[changes.node.uuid], movedIn: movedIn
      )
      .record(in: scope.roots.isEmpty ? Tree.top : scope.folder, ids, snapshot)
    else { return }
    try transaction.take(record)
    salvaged.append(record.id)
  }

  /// What the file lists as deleted goes to the trash, unless it has changed here since it was last in step.
  private mutating func takeDeletions(
    of document: KeePassDocument, into transaction: inout Transaction
  ) throws {
    let (deletion, remembered) = (Identifier.random(), waiting.formerlyKeptOut)
    let withdrawn = ids.withdrawn(from: document).union(remembered)
    for uuid in remembered.union(document.deleted.filter { document.nodes[$0] == nil }).sorted() {
      let base = bases[uuid]
      guard base == nil || base?.stamp != nil,
        let id = ids.owner(of: uuid, in: transaction.snapshot),
        scope.ids.contains(id), let entry = transaction.snapshot.tree.entries[id],
        ids.uuid(of: entry) == uuid, case var record = try entry.record, record.presence == .live
      else { continue }
      // Its folder may have been locked or moved on another device, and the trash is no place for it then.
      if withdrawn.contains(uuid), waiting.hasOthers {
        if !entry.isFolder { waiting.hold(withdrawn: uuid, of: record, base: base) }
        continue
      }
      guard record.frontier == base?.stamp?.edits else { continue }
      record.trash(as: deletion, at: transaction.now)
      try transaction.take(record)
      changed.insert(record.id)
      trashed.insert(record.id)
    }
  }

  /// Two devices that each store one attachment from the file have not changed it in two ways.
  private func joinEqualAttachments(_ transaction: inout Transaction) throws {
    let contents = HeldContents(reader, Monitor())
    for member in scope.members where member.hasStreams {
      guard let entry = transaction.snapshot.tree.entries[member.id], entry.presence == .live else {
        continue
      }
      var open = try transaction.snapshot.open(entry)
      for field in open.conflicts where Field.attachment.member(field) != nil {
        let heads = open.record.heads(of: field).map(\.value)
        let all = Set(
          try heads.map { $0.form == .file ? try contents.content(of: open.file(in: $0)) : nil })
        if all.count == 1, !all.contains(nil), let winner = heads.last { open.set(winner) }
      }
      if open.isChanged { try transaction.take(open.finish(at: transaction.now)) }
    }
  }

  /// What comes back into the mirror does so as a new entry. Others have let go of the old one, and would
  /// take it for a stale copy.
  private mutating func renewUUIDs(in file: KeePassDocument, _ transaction: inout Transaction)
    throws
  {
    let snapshot = transaction.snapshot
    for entry in MirrorScope(of: scope.folder, in: snapshot).members
    where snapshot.tree.isLive(entry) {
      func isSpent(_ uuid: Identifier) -> Bool {
        guard !waiting.holds(uuid) else { return false }
        if let base = bases[uuid], base.stamp == nil { return true }
        guard let node = file.nodes[uuid] else { return file.deleted.contains(uuid) }
        return node.isGroup != entry.isFolder || uuid == file.bin
          || ids.owner(of: uuid, in: snapshot) != entry.id
      }
      while isSpent(ids.uuid(of: entry)) { ids.renew(entry) }
    }
    try ids.save(in: &transaction)
  }
}
