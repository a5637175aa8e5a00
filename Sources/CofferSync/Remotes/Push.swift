import CofferBlocks
import CofferLedger
import CofferModel
import CofferSystem

/// Brings a remote up to a ledger that has merged its roots: data and segments, then a root, then
/// the slots that it names and its marker, and only then is anything removed. Its user holds the
/// blocks lock.
struct Push {
  /// How the remote stands, as far as the push has got.
  private(set) var view: RemoteView
  private(set) var grace: Grace
  /// The blocks that had to be sent and are damaged here.
  private(set) var damaged: Set<BlockName> = []

  private let ledger: Ledger
  private let replica: Replica
  private let files: any RemoteFiles
  private var remoteRoots: RemoteRoots
  /// The roots that cannot be merged, and that a prune gives up.
  private var abandoned: [BlockName] = []
  /// What the new root retires, once that has been written.
  private var written: [BlockName]?
  private var hasNewRoot = false
  /// Whether unused blocks have been removed since the last root was written.
  private var hasSwept = false
  /// The prefixes of the blocks that the root of the last sync named, and the ledger does not.
  private let dropped: Set<UInt64>
  private let slots: RemoteSlots
  private let inUse: Set<BlockName>
  private let signs: Signs
  private let formerHeaders: [Header]
  /// What this device says of itself in the root, if it writes one.
  private let peer: Peer
  /// Whether the headers of earlier keys are gone.
  private(set) var hasRemovedHeaders = false
  private var storage: Storage { ledger.storage }
  private var geometry: Geometry { storage.heap.geometry }

  /// - Parameter remote: As it was before this sync.
  init(
    _ ledger: Ledger, to remote: Remote, _ files: any RemoteFiles, _ replica: Replica,
    _ remoteRoots: RemoteRoots, as peer: Peer
  ) throws {
    (self.ledger, self.replica, self.files, self.remoteRoots) = (
      ledger, replica, files, remoteRoots
    )
    (view, formerHeaders) = (remote.view, remote.formerHeaders)
    (signs, self.peer) = (ledger.storage.signs, peer)
    inUse = try ledger.blocksInUse()
    dropped = replica.isListed ? [] : remote.view.sketch?.difference(to: inUse)?.dropped ?? []
    grace = try Grace(at: remote, in: ledger)
    view.sketch = nil
    slots = try RemoteSlots(
      of: remote, replica, heads: remoteRoots.heads + remote.view.heads, gone: remoteRoots.retired,
      for: ledger)
  }

  /// The blocks that the remote lacks, or that another device has asked for.
  var due: [BlockName] {
    let wanted = Set(remoteRoots.merged.flatMap(\.wanted))
    return inUse.filter { !holds($0) || wanted.contains($0) }.sorted()
  }

  /// How many blocks ``run(pruning:at:)`` would upload.
  func estimate() throws -> Int {
    try due.count(where: storage.heap.contains) + slots.new.count + missingSigns.count
      + (isSettled(wanting: []) ? 0 : 2)
  }

  /// Whether the remote lacks blocks that it is known to have held.
  var hasLostBlocks: Bool {
    guard replica.isListed else { return false }
    let digest = ledger.digest
    guard !remoteRoots.merged.contains(where: { $0.digest == digest }) else {
      return slots.isMended || !inUse.allSatisfy(holds)
    }
    return !view.heads.isEmpty && remoteRoots.heads == view.heads
      && replica.files.keys.count(where: holds) - remoteRoots.heads.flatMap(\.copies).count
        < view.held
  }

  /// - Parameter pruning: Whether to remove at once what is not in use, or cannot be merged.
  mutating func run(pruning: Bool, at now: Instant) throws {
    // The remote may be full. What is removed to make room goes from the least needed on.
    if pruning || view.isToBeTakenBack { try replica.remove(rivals, from: files) }
    view.isToBeTakenBack = false
    var spare = isAllKnown && replica.isListed ? spareBlocks(pruning: pruning, at: now) : []
    while true {
      do { return try send(pruning: pruning, at: now) } catch
        where CofferError(error).kind == .failed
      {
        spare.removeAll(where: \.isEmpty)
        guard !spare.isEmpty else { throw advising(error, pruning: pruning) }
        hasSwept = true
        do { try replica.remove(spare.removeFirst(), from: files) } catch _ { throw error }
      }
    }
  }

  /// First the blocks that no root there has named for a while; then, for a prune, the content that
  /// only the root which is about to be replaced names. Its segments stay, so it can still be read.
  private func spareBlocks(pruning: Bool, at now: Instant) -> [[BlockName]] {
    let prefixes = pruning ? grace.noted : grace.expired(at: now)
    let content = pruning ? unused.filter { storage.keys.recognize($0, as: [.data]) != nil } : []
    return [
      unused.filter { prefixes.contains($0.prefix) },
      content.filter { !prefixes.contains($0.prefix) },
    ]
  }

  private func advising(_ error: any Error, pruning: Bool) -> any Error {
    guard !pruning, !unused.isEmpty else { return error }
    return CofferError(error).adding(
      "It has \(unused.count) blocks that it no longer needs.", remedy: .pruneIfFull
    )
  }

  private var unused: [BlockName] {
    replica.files.keys.filter {
      !inUse.contains($0) && storage.keys.recognize($0, as: [.data, .segment]) != nil
    }
  }

  private mutating func send(pruning: Bool, at now: Instant) throws {
    // These go first, since they stop the devices that have an earlier key.
    try replica.upload(missingSigns, to: files, geometry) { [geometry] _ in
      Filler.bytes(for: geometry)
    }
    let asked = Set(remoteRoots.merged.flatMap(\.wanted))
    try replica.lookForLeftovers(among: due, at: files)
    let sending = try due.filter {
      try ledger.segmentBlocks.contains($0) || storage.heap.contains($0)
    }
    damaged = try replica.upload(sending, to: files, geometry) { [storage] name in
      guard let block = storage.keys.recognize(name, as: [.data, .segment]) else {
        throw BlockDamage(name, .altered)
      }
      return try storage.heap.soundBytes(of: block)
    }
    guard ledger.segments.allSatisfy({ $0.stream.isCovered { holds($0.block) } }) else {
      throw CofferError.unsafe(to: "sync")
    }
    // Another device may see a block there that this one does not, so the missing are asked for too.
    let wanted = replica.altered.union(inUse.filter { !holds($0) })
      .union(asked.intersection(inUse).subtracting(sending))
      .union(asked.intersection(damaged))
      .filter { storage.keys.recognize($0, as: [.data, .segment]) != nil }
    if pruning { abandoned += remoteRoots.abandonUnmerged() }
    let obsolete = try writeRoot(wanting: Array(wanted.sorted().prefix(listLimit)))
    try replica.upload(slots.new.keys.sorted(), to: files, geometry) { [new = slots.new] in
      new[$0] ?? []
    }
    // If the remote is full to the last byte, what is removed next makes room for the marker.
    try? markRoot()
    view.held = inUse.count(where: holds)
    let isWhole = isAllKnown && view.held == inUse.count
    let going = obsolete.filter(mayGo)
    try replica.erase(going.filter { storage.keys.recognize($0, as: [.root]) == nil }, from: files)
    try replica.remove(abandoned + going + (isWhole ? vacated() : []), from: files)
    try markRoot()
    if slots.isOpenable, rivals.isEmpty, !hasRemovedHeaders {
      try replica.erase(formerHeaders, from: files)
      hasRemovedHeaders = true
    }
    guard isWhole else { return }
    try sweep(pruning: pruning, at: now)
    let isMarked = view.heads.allSatisfy { replica.isMarked($0.copies) }
    if wanted.isEmpty, damaged.isEmpty, isMarked, hasRemovedHeaders {
      view.sketch = BlockSketch(of: inUse, geometry)
    }
  }

  /// The blocks there whose whole content this store has moved into others. They need no grace.
  private func vacated() -> [BlockName] {
    let names = ledger.vacatedBlocks.subtracting(inUse)
    let there = grace.noted.union(dropped)
    replica.presume(names.filter { there.contains($0.prefix) }, geometry)
    return names.sorted()
  }

  /// Notes since when blocks are out of use. After a listing, it removes those that have been for long enough.
  private mutating func sweep(pruning: Bool, at now: Instant) throws {
    if replica.isListed {
      let expired = grace.expired(at: now)
      let going = unused.filter { pruning || expired.contains($0.prefix) }
      if !going.isEmpty { hasSwept = true }
      try replica.remove(going, from: files)
      grace.note(unused: Set(unused.map(\.prefix)), at: now)
    } else {
      let gone = vacated().map(\.prefix)
      grace.note(
        unused: grace.noted.union(dropped).subtracting(inUse.map(\.prefix) + gone), at: now)
    }
    view.idle = grace.recent
    guard hasSwept else { return }
    // Another device may just have sent or seen one of those blocks. Its root cannot replace this
    // one, and whoever finds the two lists the remote.
    let old = view.heads
    try writeRoot(retiring: old.flatMap(\.copies) + view.retired, wanting: old.flatMap(\.wanted))
    try markRoot()
    try replica.remove(old.flatMap(\.copies), from: files)
  }

  /// How many names a list in a remote's root may have. A store's own root leaves room for them.
  static func listLimit(_ geometry: Geometry) -> Int { min(64, max(4, geometry.blockSize >> 10)) }

  private var listLimit: Int { Self.listLimit(geometry) }

  private var missingSigns: [BlockName] { signs.own.filter { !holds($0) } }

  /// The beacons of keys that were made without this one.
  private var rivals: [BlockName] { signs.unknownBeacons(among: replica.files.keys) }

  /// Whether no root there can refer to a block of which this device does not know that it is in use.
  private var isAllKnown: Bool { remoteRoots.isComplete && rivals.isEmpty }

  private func holds(_ name: BlockName) -> Bool { replica.holds(name, geometry) }

  private func isSettled(wanting wanted: [BlockName]) -> Bool {
    guard remoteRoots.merged.count == 1, let head = remoteRoots.merged.first else { return false }
    return head.copies.allSatisfy(holds) && head.slots == slots.listed && head.wanted == wanted
      && head.digest == ledger.digest
  }

  /// Writes a root unless the remote has just that one. Returns all that is retired by then.
  private mutating func writeRoot(wanting wanted: [BlockName]) throws -> [BlockName] {
    if let written { return written }
    do {
      return try writeRoot(
        wanting: wanted, ifDue: !isSettled(wanting: wanted) || peer.isNews(after: view.announced))
    } catch  where isSettled(wanting: wanted) && CofferError(error).kind == .failed {
      // A remote that takes nothing, such as a disk that is read-only, is in step all the same.
      return try writeRoot(wanting: wanted, ifDue: false)
    }
  }

  private mutating func writeRoot(wanting wanted: [BlockName], ifDue isDue: Bool) throws
    -> [BlockName]
  {
    let all =
      (slots.retired + (isDue ? remoteRoots.merged.flatMap(\.copies) : []) + remoteRoots.retired)
      .withoutRepeats
    // What is still there must not drop off the list.
    let retired = all.filter { replica.files[$0] != nil } + all.filter { replica.files[$0] == nil }
    if isDue {
      try writeRoot(retiring: retired, wanting: wanted)
    } else {
      (view.heads, view.retired) = (remoteRoots.heads, Array(retired.prefix(listLimit)))
    }
    written = retired
    return retired
  }

  private mutating func writeRoot(retiring retired: [BlockName], wanting wanted: [BlockName]) throws
  {
    let copies = storage.keys.mintPair(.root)
    let generation = (remoteRoots.merged + view.heads.filter(\.isMerged)).map(\.generation).max()
    var announcing = ledger
    announcing.hear(of: [peer])
    var root = announcing.exportedRoot(as: copies, slots: slots.listed)
    (root.generation, root.wanted) = ((generation ?? 0) + 1, wanted)
    root.retired = Array(retired.prefix(listLimit))
    let message = try root.message(for: storage.heap)
    try replica.upload(root.copies, to: files, geometry) { [geometry] name in
      geometry.seal(message: message, as: copies[name == copies[0].name ? 0 : 1])
    }
    let head = RemoteView.Head(root, epoch: storage.keyring.epoch, isMerged: true)
    view.heads = remoteRoots.heads.filter { !$0.isMerged } + [head]
    (view.retired, view.announced) = (root.retired, peer)
    (hasNewRoot, hasSwept) = (true, false)
  }

  private func markRoot() throws {
    do {
      for head in view.heads where head.isMerged { try replica.mark(head.copies, at: files) }
    } catch  where !hasNewRoot && CofferError(error).kind == .failed {
      // A remote that takes nothing is in step all the same, and is listed each time.
    }
  }

  /// Whether a retired name may be removed. The list can come from a root of an older epoch, which
  /// anyone with an old key could have written.
  private func mayGo(_ name: BlockName) -> Bool {
    if storage.keys.recognize(name, as: [.root]) != nil {
      return !view.heads.filter(\.isMerged).flatMap(\.copies).contains(name)
    }
    return slots.isOpenable && storage.keys.recognize(name, as: [.data, .segment]) == nil
      && !signs.recognizes(name) && !slots.listed.flatMap(\.copies).contains(name)
  }
}
