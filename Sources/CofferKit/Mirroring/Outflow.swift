import CofferBlocks
import CofferCatalog
import CofferCrypto
import CofferExchange
import CofferLedger
import CofferSystem

/// Brings a mirror's file into step with the vault, once all its changes have been taken in. Nothing of
/// an item's history goes there but what the file has held itself.
struct Outflow {
  private(set) var document: KeePassDocument
  /// As they are once the file is so.
  private(set) var bases: [Identifier: Base]
  /// The items that could not be read, and whose entries stay as they are.
  private(set) var failures: [CofferError] = []
  /// The items that it has written or looked at anew, without some of their attachments.
  private(set) var withLargeAttachments: [ItemPath] = []
  let scope: MirrorScope

  /// The nodes that it does not write, and those of them that another device has taken out.
  private let spared: Set<Identifier>
  private let keptOut: Set<Identifier>
  private let ids: MirrorIDs
  private let snapshot: Snapshot
  private let reader: StreamReader
  private let now: Instant
  /// Of the nodes that are in step.
  private var stamps: [Identifier: Stamp] = [:]

  init(
    to document: KeePassDocument, of share: Share, after intake: Intake, bases: [Identifier: Base],
    in snapshot: Snapshot, _ reader: StreamReader, at now: Instant
  ) {
    (self.document, self.bases, self.snapshot, self.reader, self.now) = (
      document, bases, snapshot, reader, now
    )
    (ids, keptOut) = (intake.ids, intake.waiting.keptOut.subtracting(intake.untaken))
    spared = intake.untaken.union(keptOut)
    scope = MirrorScope(of: share.folder, in: snapshot)
    if intake.needsStamps { self.document.isChanged = true }
  }

  mutating func run(until stop: Cancellation) throws {
    removeWhatHasLeft()
    for (entry, isLive) in wanted {
      try stop.check()
      do {
        try reading("'\(snapshot.exactPath(of: entry))'") { try write(entry, isLive: isLive) }
      } catch let error
        as CofferError
        where error.kind == .damaged
      { failures.append(error) }
    }
    guard document.isChanged else { return }
    for (uuid, stamp) in stamps {
      document.setCustomValue(stamp.text(for: uuid), for: ids.stampKey, of: uuid)
    }
  }

  private mutating func removeWhatHasLeft() {
    let uuids = Set(bases.keys).union(document.nodes.keys).subtracting(spared)
    // An old copy has them again, and a new file does not tell other devices of them.
    var left = keptOut.sorted()
    for uuid in uuids.sorted() where uuid != document.bin {
      guard let id = ids.owner(of: uuid, in: snapshot) else { continue }
      let (node, base) = (document.nodes[uuid], bases[uuid])
      let entry = scope.ids.contains(id) ? snapshot.tree.entries[id] : nil
      let isCurrent =
        entry.map { ids.uuid(of: $0) == uuid && $0.isFolder == node?.isGroup ?? $0.isFolder }
        == true
      let isGone =
        base != nil && base?.stamp == nil || node == nil && document.deleted.contains(uuid)
      guard !isCurrent || isGone else { continue }
      if node != nil || base?.stamp != nil { left.append(uuid) }
      let time = node?.modified.isAfter(base?.time) == true ? node?.modified : base?.time
      bases[uuid] = Base(
        record: id, isGroup: node?.isGroup ?? base?.isGroup ?? false, stamp: nil, time: time,
        hasPast: true)
    }
    let withdrawn = left.filter { !document.deleted.contains($0) }
    document.delete(left, at: now)
    guard !withdrawn.isEmpty else { return }
    let all = ids.withdrawn(from: document).union(withdrawn).sorted()
    document.setCustomValue(all.encoded.base64, for: ids.stampKey, of: document.id)
  }

  /// The live items, what the file has already, and the folders that those need. So the trash's older
  /// contents stay out of it, and so do folders that hold only files.
  private var wanted: [(entry: Entry, isLive: Bool)] {
    var needed: Set<Identifier> = []
    // If one of these went to the recycle bin, a spared node would go with it, and seem deleted.
    let aboveSpared = Set(
      spared.compactMap { document.nodes[$0] }.flatMap(document.lineage).map(\.parent))
    return scope.members.reversed().compactMap { entry -> (entry: Entry, isLive: Bool)? in
      // A deleted folder that only a device's own item keeps in sight is deleted for the other devices.
      let (uuid, isLive) = (
        ids.uuid(of: entry), entry.presence == .live || needed.contains(entry.id)
      )
      // A device that stopped waiting has made a twin of an entry, which is another record's after all.
      guard ids.owner(of: uuid, in: snapshot) == entry.id else { return nil }
      guard document.nodes[uuid] != nil || isLive && (!entry.isFolder || needed.contains(entry.id))
      else { return nil }
      if isLive { needed.insert(snapshot.tree.parent(of: entry)) }
      return spared.contains(uuid) || !isLive && aboveSpared.contains(uuid) ? nil : (entry, isLive)
    }.reversed()
  }

  private mutating func write(_ entry: Entry, isLive: Bool) throws {
    let (uuid, open) = (ids.uuid(of: entry), try snapshot.open(entry))
    let parent = snapshot.tree.parent(of: entry)
    let group =
      snapshot.tree.entries[parent].flatMap { document.nodes[ids.uuid(of: $0)]?.uuid }
      ?? document.id
    guard let old = document.nodes[uuid] else {
      let (version, created) = (
        try version(of: entry, open, over: []), try Item(open, at: .top).created.instant
      )
      document.add(version, of: entry.type, as: uuid, in: group, created: created)
      return try note(uuid, open.record, isRewritten: false)
    }
    if isLive {
      document.move(uuid, to: group, at: now)
    } else if document.binned(old) == nil {
      document.move(uuid, to: document.makeBin(at: now), at: now)
    }
    let (node, state) = (document.nodes[uuid] ?? old, document.state(of: old))
    let hasForgotten = !open.record.forgettings.isEmpty
    if let stamp = bases[uuid]?.stamp,
      (stamp.state, stamp.place) == (state.digest, document.place(of: node)),
      stamp.edits == open.record.frontier
    {
      // A program that merges an older copy brings its history back.
      if hasForgotten { try dropForgotten(from: uuid, open) }
      stamps[uuid] = stamp
      return
    }
    let there = try document.version(state, of: node, as: entry.type)
    let own = try version(of: entry, open, over: there.attachments)
    let differs =
      try document.asReadBack(own, of: entry.type, in: node.parent).settingsByField
      != there.settingsByField
    if differs { try document.update(uuid, to: own, of: entry.type) }
    if hasForgotten { try dropForgotten(from: uuid, open) }
    try note(uuid, open.record, isRewritten: differs || node.parent != old.parent)
  }

  private mutating func version(
    of entry: Entry, _ open: OpenRecord, over there: [IncomingItem.File]
  )
    throws -> IncomingItem.Version
  {
    var isWhole = true
    let version = try RecordReader(document: document, reader: reader).version(of: open) {
      field, size in
      let isThere = there.contains { Field.attachment($0.name) == field && $0.content.size == size }
      isWhole = isWhole && isThere
      return isThere
    }
    if !isWhole { withLargeAttachments.append(snapshot.exactPath(of: entry)) }
    return version
  }

  /// An earlier state stays only if the record still has all its values.
  private mutating func dropForgotten(from uuid: Identifier, _ open: OpenRecord) throws {
    guard let node = document.nodes[uuid] else { return }
    let type = open.record.type
    let present = try document.version(document.state(of: node), of: node, as: type).settingsByField
    let kept = try document.history(of: node).filter { state in
      try document.version(state, of: node, as: type).settings.allSatisfy {
        present[$0] == $1 || open.hasHad($1, in: $0)
      }
    }
    document.setHistory(of: uuid, to: kept)
  }

  private mutating func note(_ uuid: Identifier, _ record: Record, isRewritten: Bool) throws {
    guard let node = document.nodes[uuid] else { return }
    let (state, old) = (document.state(of: node), bases[uuid])
    let stamp = Stamp(
      state: state.digest, time: state.time,
      values: Digests(try document.version(state, of: node, as: record.type).settingsByField),
      place: document.place(of: node), record: record.id, edits: record.frontier)
    let hasPast = isRewritten || old.map { $0.hasPast || $0.stamp?.state != state.digest } == true
    (stamps[uuid], bases[uuid]) = (
      stamp,
      Base(
        record: record.id, isGroup: node.isGroup, stamp: stamp, time: state.time, hasPast: hasPast)
    )
  }
}
