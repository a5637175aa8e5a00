import CofferBlocks
import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferModel
import CofferSystem

/// One sync with one remote: a pull, and then a push. It starts with a ``Glance``, and lists the
/// remote only if that will not do.
struct Visit {
  enum Outcome {
    /// There was nothing to take in or to send.
    case idle
    case done
    /// Nothing has been said of it, and another attempt follows.
    case undecided
  }

  private enum Attempt { case glance, listing, lastListing }

  /// How many blocks that were sent with no digest get one in an ordinary sync, and in a brief one.
  private static let backlog = (usual: 2048, brief: 16)

  private let vault: LocalVault
  private let target: Name
  private let files: any RemoteFiles
  private let options: SyncOptions
  private var catalog: Catalog { vault.catalog }
  private var blockSize: Int { catalog.heap.geometry.blockSize }

  init(of vault: LocalVault, to target: Name, _ files: any RemoteFiles, _ options: SyncOptions) {
    (self.vault, self.target, self.files, self.options) = (vault, target, files, options)
  }

  func run(into report: inout SyncReport) throws -> Outcome {
    let failures = report.failures
    let isThorough =
      options.checks || options.prunes || options.isPullOnly || !options.taking.isEmpty
    for attempt: Attempt in (isThorough ? [] : [.glance]) + [.listing, .listing, .lastListing] {
      report.failures = failures
      var merged: (pull: Pull, changed: Set<Identifier>)?
      let outcome = try catalog.holdingBlocks { try run(attempt, &merged, into: &report) }
      try merged.map { try $0.pull.dropEmptiedBlocks(of: $0.changed) }
      if outcome != .undecided { return outcome }
    }
    return .done
  }

  private func run(
    _ attempt: Attempt, _ merged: inout (pull: Pull, changed: Set<Identifier>)?,
    into report: inout SyncReport
  ) throws -> Outcome {
    // It is read before the remote is, so that another sync cannot make that seem behind.
    let before = try catalog.wholeLedger(to: "sync")
    guard let remote = before.remotes.first(where: { $0.target == target }) else { return .done }
    var glance: Glance?
    if attempt == .glance {
      guard !RemoteCheck(of: vault).isDue(remote) else { return .undecided }
      glance = try Glance(at: remote, files, from: before, of: vault)
      guard let glance else { return .undecided }
      if let outcome = try judge(glance, at: remote, into: &report) { return outcome }
    }
    let replica = try glance?.replica ?? vault.replica(of: files)
    defer {
      report.sent += replica.sent * blockSize
      if !options.isDryRun { report.received += replica.received * blockSize }
    }
    /// Whether something that is amiss calls for another attempt, and not yet for a word of it.
    func isInDoubt(_ remoteRoots: RemoteRoots) throws -> Bool {
      try attempt == .glance || attempt == .listing && isOvertaken(replica, remoteRoots)
    }

    guard try glance != nil || admit(replica, of: remote, into: &report) else { return .done }
    let (pull, remoteRoots) = try read(replica, of: remote, before)
    let isUsual =
      try glance?.accepts(remoteRoots, pull.ledgers)
      ?? (remoteRoots.unreadable.isEmpty && remoteRoots.warnings.isEmpty)
    if try !isUsual && isInDoubt(remoteRoots) { return .undecided }
    guard !options.isDryRun else {
      tell(of: remoteRoots, at: replica, into: &report)
      try estimate(pull, remote, replica, remoteRoots, before, into: &report)
      return .done
    }
    let hasAllData = try pull.fetchData()
    if try !hasAllData && isInDoubt(remoteRoots) { return .undecided }
    tell(of: remoteRoots, at: replica, into: &report)
    merged = (pull, try merge(pull, remote, replica, remoteRoots, into: &report))
    guard !options.isPullOnly else { return .done }

    var (push, peer, isBehind) = try preparePush(to: remote, replica, remoteRoots, into: &report)
    if try (push.hasLostBlocks || !replica.altered.isEmpty) && isInDoubt(remoteRoots) {
      return .undecided
    }
    tellOfLosses(at: replica, before: push, into: &report)
    do { try push.run(pruning: options.prunes, at: catalog.now) } catch
      where attempt == .glance && CofferError(error).kind == .failed
    {
      // The remote may be full, and only a listing shows what can make room.
      return .undecided
    }
    if push.view.checked != remote.view.checked { try? replica.removeStrayMarkers(from: files) }
    try record(push, as: peer, after: remote, isInOrder: hasAllData && !isBehind, into: &report)
    return .done
  }

  /// What the visit comes to, or nil if it goes on from this glance.
  private func judge(_ glance: Glance, at remote: Remote, into report: inout SyncReport) throws
    -> Outcome?
  {
    let isStopped = glance.replica.files[catalog.storage.signs.stop] != nil
    guard isStopped || glance.isOrdinary else { return .undecided }
    guard try admit(glance.replica, of: remote, into: &report) else { return .done }
    if try rests(glance, at: remote, into: &report) { return .idle }
    return try glance.presumeBlocks() ? nil : .undecided
  }

  /// Ends a visit that has nothing to do, with no look at the records or the store's blocks.
  private func rests(_ glance: Glance, at remote: Remote, into report: inout SyncReport) throws
    -> Bool
  {
    if !options.isDryRun { try catalog.tidy() }
    let ledger = try catalog.wholeLedger(to: "sync")
    guard glance.isInStep(with: ledger), try !peer(in: ledger).isNews(after: remote.view.announced)
    else { return false }
    if !options.isDryRun, !isRecent(remote.view.synced) {
      let now = catalog.now
      try catalog.write { try $0.changeRemote(target) { $0.view.synced = now } }
    }
    (report.lag, report.isDone) = (try ledger.isPasswordOutdated ? .password : .none, true)
    return true
  }

  /// Whether another device has written a root since the listing, and so may have removed blocks.
  private func isOvertaken(_ replica: Replica, _ remoteRoots: RemoteRoots) throws -> Bool {
    let marked = try vault.replica(atTopOf: files).markers.keys
    if marked.contains(where: { replica.files[$0] == nil }) { return true }
    guard !remoteRoots.unreadable.isEmpty else { return false }
    let listed = try vault.replica(of: files).files
    return remoteRoots.unreadable.contains { listed[$0] == nil }
  }

  /// Whether there is anything to do at the remote, and that may be done.
  private func admit(_ replica: Replica, of remote: Remote, into report: inout SyncReport) throws
    -> Bool
  {
    switch try Lookout(of: vault).verdict(of: replica, remembering: !options.isDryRun) {
    case .replaced:
      report.lag = .key
      return false
    case .rivalled: report.hasRival = !options.prunes && !remote.view.isToBeTakenBack
    case .current: break
    }
    if remote.view.heads.isEmpty {
      guard !options.isBrief || !replica.files.isEmpty else { return false }
      // Another vault may have filled the place since it was added.
      try RemoteList(of: vault).requireOwn(
        replica, remote.ticket(in: catalog.storage.keyring), or: .replaceRemote)
    }
    try RemoteCheck(of: vault).mendHeader(
      of: remote, replica, options.isDryRun || options.isPullOnly ? nil : files)
    if report.hasRival {
      catalog.monitor.tell(
        Message(
          "\(replica.name) also holds the vault under a password that another device set without having heard of this one's. What is changed there does not arrive here.",
          remedy: .followRival))
    }
    return true
  }

  // MARK: Pulling

  private func read(_ replica: Replica, of remote: Remote, _ before: Ledger) throws -> (
    Pull, RemoteRoots
  ) {
    let trusted = try trustedRoots(at: replica, before)
    func isTaken(_ root: BlockName) -> Bool {
      trusted.contains(root) || options.taking.contains("\(root)")
    }
    var remoteRoots = try RemoteRoots(
      replica, last: remote.view, catalog.storage, rereading: isTaken)
    let offers = Offers(of: vault)
    let taken = try remoteRoots.former.filter {
      try $0.copies.contains(where: isTaken) && offers.ledger(of: $0, at: replica, before) != nil
    }
    let count = remoteRoots.fresh.count
    var pull = try Pull(remoteRoots.fresh + taken, from: replica, into: vault, before)
    remoteRoots.account(for: Array(pull.ledgers.prefix(count)))
    // The password and the recovery phrases are not for an earlier key to decide.
    pull.ledgers = pull.ledgers.prefix(count) + pull.ledgers.dropFirst(count).map(\.withoutSettings)
    for root in taken { remoteRoots.dismiss(root) }
    for root in remoteRoots.former where try offers.isSpent(root, at: replica, before) {
      remoteRoots.dismiss(root)
    }
    return (pull, remoteRoots)
  }

  private func tell(of remoteRoots: RemoteRoots, at replica: Replica, into report: inout SyncReport)
  {
    // Whoever has made another key has replaced this device's last root, which is no rollback.
    if catalog.storage.signs.verdict(among: replica.files.keys) == .current {
      remoteRoots.warnings.forEach(catalog.monitor.tell)
    }
    guard !options.prunes else { return }
    report.hasOffer = !remoteRoots.heads.allSatisfy(\.isMerged)
    if !remoteRoots.unreadable.isEmpty {
      report.failures.append(
        CofferError(
          .damaged,
          "Some changes at \(replica.name) cannot be read: their files have been altered, or have not all arrived. Sync the other devices, then this one again.",
          remedy: .pruneToGiveUp))
    }
  }

  private func trustedRoots(at replica: Replica, _ ledger: Ledger) throws -> Set<BlockName> {
    let (epochs, storage) = (try ledger.trustedEpochs, catalog.storage)
    guard !epochs.isEmpty else { return [] }
    let roots = replica.roots(of: storage.keys)
    guard !roots.contains(where: { $0.epoch == storage.keyring.epoch }) else { return [] }
    return Set(roots.filter { epochs.contains($0.epoch) }.map(\.name))
  }

  private func estimate(
    _ pull: Pull, _ remote: Remote, _ replica: Replica, _ remoteRoots: RemoteRoots,
    _ before: Ledger,
    into report: inout SyncReport
  ) throws {
    let (ledger, changed, lacking) = try pull.preview()
    let segments = ledger.segmentBlocks.subtracting(before.segmentBlocks)
    let peer = try peer(in: ledger)
    report.received = (lacking.count + segments.count) * blockSize
    report.sent =
      try Push(ledger, to: remote, files, replica, remoteRoots, as: peer).estimate() * blockSize
    report.changed = changed.compactMap { ledger.entries[$0] }.count {
      !$0.isFolder && ![.envelope, .settings, .folderKey].contains($0.type)
    }
    (report.lag, report.isDone) = (try ledger.isPasswordOutdated ? .password : .none, true)
  }

  /// Returns the records that have changed.
  private func merge(
    _ pull: Pull, _ remote: Remote, _ replica: Replica, _ remoteRoots: RemoteRoots,
    into report: inout SyncReport
  ) throws -> Set<Identifier> {
    var view = remote.view
    // If the push fails, the next sync must not rest on what this one has found to be past.
    if replica.isListed || !remoteRoots.fresh.isEmpty { view.sketch = nil }
    // A root that has gone is remembered until it is replaced, as it knows the remote's slots.
    view.heads =
      remoteRoots.heads
      + view.heads.filter {
        $0.isMerged && !remoteRoots.heads.contains($0) && remoteRoots.merged.isEmpty
      }
    // No push follows to take note of these, and the next sync does not read their roots again.
    if options.isPullOnly {
      view.retired = Array(remoteRoots.retired.prefix(Push.listLimit(catalog.heap.geometry)))
    }
    var news: [Message] = []
    let merged = try pull.commit { transaction in
      try transaction.changeRemote(target) { $0.view = view }
      if !remoteRoots.fresh.isEmpty { news = try transaction.newsOfPhrases() }
    }
    news.forEach(catalog.monitor.tell)
    report.kept += merged.kept
    try catalog.tidy(releasing: replica.received > 0)
    try describe(merged.changed.subtracting(merged.moved), in: &report)
    return merged.changed
  }

  private func describe(_ changed: Set<Identifier>, in report: inout SyncReport) throws {
    let (count, conflicts) = try catalog.read { snapshot in
      let tree = snapshot.tree
      let entries = changed.compactMap { tree.entries[$0] }.filter {
        ![.settings, .folderKey].contains($0.type)
      }
      let contested = try entries.filter {
        try tree.isLive($0) && !catalog.storage.open($0).conflicts.isEmpty
      }
      let locked = try snapshot.waiting().filter {
        $0.reason == .contested && !$0.records.isDisjoint(with: changed)
      }
      return (
        entries.count { !$0.isFolder && $0.type != .envelope },
        contested.map(tree.path) + locked.map { ItemPath(names: $0.path.names, isFolderOnly: true) }
      )
    }
    report.changed += count
    report.conflicts = (report.conflicts + conflicts).sorted { "\($0)" < "\($1)" }
  }

  // MARK: Pushing

  private func peer(in ledger: Ledger) throws -> Peer {
    Devices(of: vault).next(try Devices(of: vault).own(), in: ledger)
  }

  /// Sees to it that nothing in the ledger is trusted by its name alone. Returns whether some
  /// blocks that the remote has must wait for their digests.
  private func makeFitToSend(to replica: Replica) throws -> Bool {
    let ledger = try catalog.wholeLedger(to: "sync")
    let backlog = options.checks ? .max : options.isBrief ? Self.backlog.brief : Self.backlog.usual
    let (isNoted, isBehind) = try Digester(catalog: catalog).noteDigests(
      in: ledger, backlog: backlog
    ) { replica.holds($0, catalog.heap.geometry) }
    if !isNoted, ledger.hasSegmentsOfEarlierKey { try catalog.write { try $0.renew() } }
    return isBehind
  }

  private func preparePush(
    to earlier: Remote, _ replica: Replica, _ remoteRoots: RemoteRoots,
    into report: inout SyncReport
  ) throws -> (push: Push, peer: Peer, isBehind: Bool) {
    let isBehind = try makeFitToSend(to: replica)
    let asked = Set(remoteRoots.merged.flatMap(\.wanted))
    // A segment that is read back may turn out to be altered there, and so be sent too.
    let check = RemoteCheck(of: vault)
    let sample = try check.sample(of: replica, earlier)
    let ledger = try catalog.pinnedLedger(to: "sync") {
      options.checks || sample.contains($0) || asked.contains($0)
        || !replica.holds($0, catalog.heap.geometry)
    }
    // Its keys go with the password of this very ledger.
    guard var remote = ledger.remotes.first(where: { $0.target == target }) else {
      throw CofferError.changedMeanwhile
    }
    remote.view = earlier.view
    report.lag = try ledger.isPasswordOutdated ? .password : .none
    try check.readBack(sample, orAll: options.checks, replica, &remote, ledger)
    let peer = try peer(in: ledger)
    return (try Push(ledger, to: remote, files, replica, remoteRoots, as: peer), peer, isBehind)
  }

  /// - Parameter isInOrder: Whether this store leaves the next sync nothing to catch up on.
  private func record(
    _ push: Push, as peer: Peer, after earlier: Remote, isInOrder: Bool,
    into report: inout SyncReport
  ) throws {
    if !push.damaged.isEmpty {
      report.failures.append(
        CofferError(
          .damaged, "Some blocks are damaged in this store, and were not sent.", remedy: .repair))
    }
    var view = push.view
    if !isInOrder { view.sketch = nil }
    if report.failures.isEmpty, view != earlier.view || !isRecent(view.synced) {
      view.synced = catalog.now
    }
    try catalog.write { transaction in
      try transaction.changeRemote(target) {
        $0.view = view
        if push.hasRemovedHeaders { $0.formerHeaders = [] }
      }
      try push.grace.saveOverflow(in: &transaction)
      try transaction.setState(peer.id)
      if view.announced == peer { try transaction.hear(of: peer) }
    }
    report.isDone = true
  }

  private func isRecent(_ time: Instant?) -> Bool {
    time.map { ($0..<$0.adding(seconds: 3600)).contains(catalog.now) } == true
  }

  private func tellOfLosses(at replica: Replica, before push: Push, into report: inout SyncReport) {
    if !replica.unreadable.isEmpty {
      let error = CofferError(
        .damaged,
        "\(replica.name) lists \(replica.unreadable.count) blocks that cannot be read. Those that this device has are sent again, and other devices are asked for the rest.",
        remedy: .checkRemote)
      if options.checks {
        report.failures.append(error)
      } else {
        catalog.monitor.tell(error.message)
      }
    } else if !replica.altered.isEmpty {
      catalog.monitor.tell(
        "\(replica.name) has altered \(replica.altered.count) of its blocks. Those that this device has are replaced, and other devices are asked for the rest."
      )
    } else if push.hasLostBlocks {
      catalog.monitor.tell(
        "\(replica.name) has lost blocks, or they have not arrived. They are sent again.")
    }
  }
}
