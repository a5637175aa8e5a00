import CofferBlocks
import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferModel

/// One sync with one remote: a pull, and then a push.
struct Visit {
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

  func run(into report: inout SyncReport) throws {
    let start = report
    for triesLeft in (0..<3).reversed() {
      report = start
      if try attempt(isLast: triesLeft == 0, into: &report) { return }
    }
  }

  /// Returns false, having changed nothing, if another sync replaced a root while it was being read.
  private func attempt(isLast: Bool, into report: inout SyncReport) throws -> Bool {
    var isOvertaken = false
    let pulled = try catalog.holdingBlocks { () -> (pull: Pull, changed: Set<Identifier>)? in
      // It is read before the listing, so that another sync cannot make the remote seem behind.
      let before = try catalog.pinnedLedger(to: "sync")
      guard let remote = before.remotes.first(where: { $0.target == target }) else { return nil }
      let replica = try vault.replica(of: files)
      defer {
        report.sent += replica.sent * blockSize
        if !options.isDryRun { report.received += replica.received * blockSize }
      }
      guard try admit(replica, of: remote, into: &report) else { return nil }
      let (pull, remoteRoots) = try read(replica, of: remote, before, into: &report)
      if !isLast, !remoteRoots.unreadable.isEmpty {
        let listed = try vault.replica(of: files).files
        isOvertaken = remoteRoots.unreadable.contains { listed[$0] == nil }
        if isOvertaken { return nil }
      }
      guard !options.isDryRun else {
        try estimate(pull, remote, replica, remoteRoots, before, into: &report)
        return nil
      }
      let changed = try merge(pull, remote, replica, remoteRoots, into: &report)
      if !options.isPullOnly { try push(to: remote, replica, remoteRoots, into: &report) }
      return (pull, changed)
    }
    try pulled.map { try $0.pull.dropEmptiedBlocks(of: $0.changed) }
    return !isOvertaken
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

  private func read(
    _ replica: Replica, of remote: Remote, _ before: Ledger, into report: inout SyncReport
  ) throws -> (Pull, RemoteRoots) {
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
    // Whoever has made another key has replaced this device's last root, which is no rollback.
    if catalog.storage.signs.verdict(among: replica.files.keys) == .current {
      remoteRoots.warnings.forEach(catalog.monitor.tell)
    }
    guard !options.prunes else { return (pull, remoteRoots) }
    report.hasOffer = !remoteRoots.heads.allSatisfy(\.isMerged)
    if !remoteRoots.unreadable.isEmpty {
      report.failures.append(
        CofferError(
          .damaged,
          "Some changes at \(replica.name) cannot be read: their files have been altered, or have not all arrived. Sync the other devices, then this one again.",
          remedy: .pruneToGiveUp))
    }
    return (pull, remoteRoots)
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
    let peer = Devices(of: vault).next(try Devices(of: vault).own(), in: ledger)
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
    try pull.fetchData()
    var view = remote.view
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

  /// The ledger as it may be sent, with nothing in it that is trusted by its name alone.
  private func ledgerToSend(to replica: Replica) throws -> Ledger {
    let ledger = try catalog.pinnedLedger(to: "sync")
    let backlog = options.checks ? .max : options.isBrief ? Self.backlog.brief : Self.backlog.usual
    let isNoted = try Digester(catalog: catalog).noteDigests(in: ledger, backlog: backlog) {
      replica.holds($0, catalog.heap.geometry)
    }
    guard isNoted || ledger.hasSegmentsOfEarlierKey else { return ledger }
    if !isNoted { try catalog.write { try $0.renew() } }
    return try catalog.pinnedLedger(to: "sync")
  }

  private func push(
    to earlier: Remote, _ replica: Replica, _ remoteRoots: RemoteRoots,
    into report: inout SyncReport
  ) throws {
    let ledger = try ledgerToSend(to: replica)
    // Its keys go with the password of this very ledger.
    guard var remote = ledger.remotes.first(where: { $0.target == target }) else { return }
    remote.view = earlier.view
    report.lag = try ledger.isPasswordOutdated ? .password : .none
    try RemoteCheck(of: vault).readBack(replica, &remote, ledger, wholly: options.checks)
    let peer = Devices(of: vault).next(try Devices(of: vault).own(), in: ledger)
    var push = try Push(ledger, to: remote, files, replica, remoteRoots, as: peer)
    tellOfLosses(at: replica, before: push, into: &report)
    try push.run(pruning: options.prunes, at: catalog.now)
    if !push.damaged.isEmpty {
      report.failures.append(
        CofferError(
          .damaged, "Some blocks are damaged in this store, and were not sent.", remedy: .repair))
    }
    var view = push.view
    let isRecent = view.synced.map { ($0..<$0.adding(seconds: 3600)).contains(catalog.now) } == true
    if report.failures.isEmpty, view != earlier.view || !isRecent { view.synced = catalog.now }
    try catalog.write { transaction in
      try transaction.changeRemote(target) {
        $0.view = view
        if push.hasRemovedHeaders { $0.formerHeaders = [] }
      }
      try transaction.setState(peer.id)
      if view.announced == peer { try transaction.hear(of: peer) }
    }
    report.isDone = true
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
