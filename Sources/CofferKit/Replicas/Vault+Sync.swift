import CofferBlocks
import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSystem

/// Syncing with remotes.
extension Vault {
  /// Syncs with each remote in turn. One that fails is reported, and does not stop the others.
  package func sync(_ options: SyncOptions, through connect: Connector) throws -> [SyncReport] {
    let targets = try remotes(named: options.targets).map(\.target)
    var reports = targets.map { SyncReport(remote: $0.bytes.printable) }
    func visit(_ index: Int, _ options: SyncOptions) throws {
      do {
        try sync(targets[index], connect(targets[index]), options, into: &reports[index])
      } catch {
        try translatingErrors(monitor.cancellation.check)
        reports[index].failures.append(CofferError(error))
      }
    }
    for index in targets.indices { try visit(index, options) }
    guard !options.isDryRun else { return reports }

    // What a later remote has brought goes on to the earlier ones.
    let last = reports.lastIndex { $0.received > 0 } ?? 0
    for index in 0..<last where reports[index].isDone && reports[index].failures.isEmpty {
      try visit(index, SyncOptions())
    }
    if let index = reports.lastIndex(where: \.isDone) {
      reports[index].failures += try itemsLackingBlocks()
      _ = try read { try tellOfWaiting(in: $0) }
    }
    return reports
  }

  private func sync(
    _ target: Name, _ files: any RemoteFiles, _ options: SyncOptions, into report: inout SyncReport
  ) throws {
    let pulled = try holdingBlocks { () -> (pull: Pull, changed: Set<Identifier>)? in
      // It is read before the listing, so that another sync cannot make the remote seem behind.
      let before = try pinnedLedger(to: "sync")
      guard let remote = before.remotes.first(where: { $0.target == target }) else { return nil }
      let replica = try Replica(files, for: store, monitor)
      defer {
        report.sent += replica.sent * heap.geometry.blockSize
        if !options.isDryRun { report.received += replica.received * heap.geometry.blockSize }
      }
      guard !storage.keys.isBehind(among: replica.files.keys) else {
        report.lag = .key
        return nil
      }
      // Another vault may have filled the place since it was added.
      if remote.view.heads.isEmpty {
        try requireOwn(
          replica, remote.ticket(in: storage.keyring),
          or: "Run 'coffer remote remove', and add an empty place.")
      }
      try mendHeader(of: remote, replica, options.isDryRun ? nil : files)
      var survey = try Survey(replica, last: remote.view, storage)
      let pull = try Pull(survey.fresh, from: replica, into: self, before)
      survey.account(for: pull.ledgers)
      survey.warnings.forEach(monitor.notice)
      if !options.prunes { report.failures += complaints(about: survey, at: replica.name) }
      guard !options.isDryRun else {
        let (ledger, changed, lacking) = try pull.preview()
        let segments = ledger.segmentBlocks.subtracting(before.segmentBlocks)
        report.received = (lacking.count + segments.count) * heap.geometry.blockSize
        report.sent =
          try Push(ledger, to: remote, files, replica, survey).estimate() * heap.geometry.blockSize
        report.changed = changed.compactMap { ledger.entries[$0] }.count {
          !$0.isFolder && ![.envelope, .settings, .folderKey].contains($0.type)
        }
        (report.lag, report.isDone) = (try ledger.isPasswordOutdated ? .password : .none, true)
        return nil
      }

      try pull.fetchData()
      var view = remote.view
      // A root that has gone is remembered until it is replaced, as it knows the remote's slots.
      view.heads =
        survey.heads + view.heads.filter { !survey.heads.contains($0) && survey.merged.isEmpty }
      let merged = try pull.commit { try $0.changeRemote(target) { $0.view = view } }
      report.kept += merged.kept
      try tidy(releasing: replica.received > 0)
      try describe(merged.changed, in: &report)
      try push(to: remote, files, replica, survey, options, into: &report)
      return (pull, merged.changed)
    }
    try pulled.map { try $0.pull.dropEmptiedBlocks(of: $0.changed) }
  }

  private func push(
    to earlier: Remote, _ files: any RemoteFiles, _ replica: Replica, _ survey: Survey,
    _ options: SyncOptions, into report: inout SyncReport
  ) throws {
    let ledger = try pinnedLedger(to: "sync")
    // Its keys go with the password of this very ledger.
    guard var remote = ledger.remotes.first(where: { $0.target == earlier.target }) else { return }
    remote.view = earlier.view
    report.lag = try ledger.isPasswordOutdated ? .password : .none
    try check(replica, &remote, ledger, wholly: options.checks)
    var push = try Push(ledger, to: remote, files, replica, survey)
    if !replica.unreadable.isEmpty {
      let error = CofferError(
        .damaged,
        "\(replica.name) lists \(replica.unreadable.count) blocks that cannot be read. Those that this device has are sent again, and other devices are asked for the rest. Check its disk, then run 'coffer sync --check'."
      )
      if options.checks { report.failures.append(error) } else { monitor.notice(error.description) }
    } else if !replica.altered.isEmpty {
      monitor.notice(
        "\(replica.name) has altered \(replica.altered.count) of its blocks. Those that this device has are replaced, and other devices are asked for the rest."
      )
    } else if push.hasLostBlocks {
      monitor.notice(
        "\(replica.name) has lost blocks, or they have not arrived. They are sent again.")
    }
    try push.run(pruning: options.prunes, at: now)
    try write { try $0.changeRemote(remote.target) { $0.view = push.view } }
    report.isDone = true
    if !push.damaged.isEmpty {
      report.failures.append(
        CofferError(
          .damaged,
          "Some blocks are damaged in this store, and were not sent. Run 'coffer verify --repair'.")
      )
    }
  }

  /// How many blocks an ordinary sync reads back, once a day.
  private static let spotChecks = 4

  /// Reads blocks back, so that the altered ones are known: every one that the keys at hand can
  /// check, or else a few that are chosen at random.
  private func check(_ replica: Replica, _ remote: inout Remote, _ ledger: Ledger, wholly: Bool)
    throws
  {
    let last = remote.view.checked
    guard wholly || !(last..<last.adding(seconds: 86_400)).contains(now) else { return }
    remote.view.checked = now
    guard wholly else {
      // The first sync has just moved every block.
      guard last.seconds > 0 else { return }
      let held = try ledger.dataBlocks().union(ledger.segmentBlocks).filter {
        replica.holds($0, heap.geometry)
      }
      let chosen = held.shuffled().prefix(Self.spotChecks).compactMap {
        storage.keys.recognize($0, as: [.data, .segment])
      }
      let received = replica.received
      try replica.download(chosen, to: .nowhere, heap)
      replica.received = received
      return
    }
    let ticket = try remote.ticket(in: storage.keyring)
    let recovery = try ledger.recoveryRecipient.map {
      SlotKeys($0, at: ticket.door, cipher: storage.keys.cipher)
    }
    let (password, inUse) = (
      store.keys(of: ticket), try ledger.dataBlocks().union(ledger.segmentBlocks)
    )
    let blocks = replica.files.keys.compactMap { name in
      storage.keys.recognize(name, as: inUse.contains(name) ? [.data, .segment] : [.root])
        ?? password.recognize(name) ?? recovery?.recognize(name)
    }
    try replica.download(blocks, to: .nowhere, heap)
  }

  /// Tells a remote that is not there from one that has been tampered with, and mends the latter.
  /// Its header is never read again for a cost or a salt.
  private func mendHeader(of remote: Remote, _ replica: Replica, _ files: (any RemoteFiles)?) throws
  {
    let found = try replica.headers()
    let due = remote.header.copies.filter { found[$0.name] != $0.bytes }
    // The copies of format 1 stay, so that an earlier release reads on to the root, and refuses that.
    let isOld = remote.header.copies(inFormat: 1).allSatisfy { found[$0.name] == $0.bytes }
    let lost = isOld && due.count == 2 ? [] : due
    let hasOld = remote.header.copies(inFormat: 1).contains { found[$0.name] == $0.bytes }
    guard lost.count < 2 || hasOld || !replica.roots(of: storage.keys).isEmpty else {
      throw CofferError(
        .failed,
        "There is no remote at \(replica.name): it is not mounted, or has been emptied. Mount it, or fill it anew with 'coffer remote add'."
      )
    }
    let faults = HeaderFiles(found, isCostlyEnough: store.environment.isCostlyEnough).faults
    for name in faults.filter({ $0.value == .costTooLow }).keys.sorted() {
      monitor.notice(
        "\(replica.name) has a header that asks for a weaker key derivation than Coffer ever uses. It is ignored; delete \(name) there."
      )
    }
    if !lost.isEmpty {
      monitor.notice("The header at \(replica.name) is missing or altered. It is written again.")
    }
    if !due.isEmpty { try files?.put(remote.header) }
  }

  private func complaints(about survey: Survey, at name: String) -> [CofferError] {
    if survey.heads.contains(where: { !$0.isMerged }) {
      monitor.notice(
        "\(name) holds changes under the vault's former key. They arrive once the device that made them has been given the new password; if it is gone, run 'coffer sync --prune'."
      )
    }
    guard !survey.unreadable.isEmpty else { return [] }
    return [
      CofferError(
        .damaged,
        "Some changes at \(name) cannot be read: their files have been altered, or have not all arrived. Sync the other devices, then this one again. 'coffer sync --prune' gives them up."
      )
    ]
  }

  private func describe(_ changed: Set<Identifier>, in report: inout SyncReport) throws {
    let (count, conflicts) = try read { snapshot in
      let tree = snapshot.tree
      let entries = changed.compactMap { tree.entries[$0] }.filter {
        ![.settings, .folderKey].contains($0.type)
      }
      let contested = try entries.filter {
        try tree.isLive($0) && !storage.open($0).conflicts.isEmpty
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

  /// An error for each item of which some content is not in this store.
  private func itemsLackingBlocks() throws -> [CofferError] {
    try holdingBlocks {
      try read { snapshot in
        let present = Set(try heap.names())
        let lacking = try snapshot.shared.streams().filter { _, stream in
          !stream.isCovered { present.contains($0.block) }
        }
        let subjects = lacking.map { owner, _ in
          snapshot.tree.entries[owner].map { "'\(snapshot.tree.path(of: $0))'" }
            ?? "something in a locked folder"
        }
        return Set(subjects).sorted().map {
          CofferError(
            .damaged,
            "The content of \($0) is missing or altered at the remote, or has not arrived. Sync a device that has it, then this one again."
          )
        }
      }
    }
  }
}

extension RemoteFiles {
  func put(_ header: Header) throws {
    let copies = Dictionary(uniqueKeysWithValues: header.copies)
    try put(copies.keys.sorted()) { copies[$0] }
  }
}
