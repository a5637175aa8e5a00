import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferModel

/// Syncs a vault with its remotes.
package struct Synchronizer {
  private let vault: LocalVault
  private var catalog: Catalog { vault.catalog }

  package init(of vault: LocalVault) { self.vault = vault }

  /// Syncs with each remote in turn. One that fails is reported, and does not stop the others.
  package func sync(_ options: SyncOptions, through connect: Connector) throws -> [SyncReport] {
    let targets = try RemoteList(of: vault).remotes(named: options.targets).map(\.target)
    var reports = targets.map { SyncReport(remote: $0.bytes.printable) }
    func visit(_ index: Int, _ options: SyncOptions) throws {
      do {
        try sync(targets[index], connect(targets[index]), options, into: &reports[index])
      } catch {
        try translatingErrors(catalog.monitor.cancellation.check)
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
      _ = try catalog.read { try $0.tellOfWaiting(to: catalog.monitor) }
    }
    return reports
  }

  private func sync(
    _ target: Name, _ files: any RemoteFiles, _ options: SyncOptions, into report: inout SyncReport
  ) throws {
    let pulled = try catalog.holdingBlocks { () -> (pull: Pull, changed: Set<Identifier>)? in
      // It is read before the listing, so that another sync cannot make the remote seem behind.
      let before = try catalog.pinnedLedger(to: "sync")
      guard let remote = before.remotes.first(where: { $0.target == target }) else { return nil }
      let replica = try vault.replica(of: files)
      defer {
        report.sent += replica.sent * catalog.heap.geometry.blockSize
        if !options.isDryRun {
          report.received += replica.received * catalog.heap.geometry.blockSize
        }
      }
      guard !catalog.storage.keys.isBehind(among: replica.files.keys) else {
        report.lag = .key
        return nil
      }
      // Another vault may have filled the place since it was added.
      if remote.view.heads.isEmpty {
        try RemoteList(of: vault).requireOwn(
          replica, remote.ticket(in: catalog.storage.keyring),
          or: .replaceRemote)
      }
      try RemoteCheck(of: vault).mendHeader(of: remote, replica, options.isDryRun ? nil : files)
      var remoteRoots = try RemoteRoots(replica, last: remote.view, catalog.storage)
      let pull = try Pull(remoteRoots.fresh, from: replica, into: vault, before)
      remoteRoots.account(for: pull.ledgers)
      remoteRoots.warnings.forEach(catalog.monitor.tell)
      if !options.prunes { report.failures += complaints(about: remoteRoots, at: replica.name) }
      guard !options.isDryRun else {
        let (ledger, changed, lacking) = try pull.preview()
        let segments = ledger.segmentBlocks.subtracting(before.segmentBlocks)
        report.received = (lacking.count + segments.count) * catalog.heap.geometry.blockSize
        report.sent =
          try Push(ledger, to: remote, files, replica, remoteRoots).estimate()
          * catalog.heap.geometry.blockSize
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
        remoteRoots.heads
        + view.heads.filter { !remoteRoots.heads.contains($0) && remoteRoots.merged.isEmpty }
      let merged = try pull.commit { try $0.changeRemote(target) { $0.view = view } }
      report.kept += merged.kept
      try catalog.tidy(releasing: replica.received > 0)
      try describe(merged.changed, in: &report)
      try push(to: remote, files, replica, remoteRoots, options, into: &report)
      return (pull, merged.changed)
    }
    try pulled.map { try $0.pull.dropEmptiedBlocks(of: $0.changed) }
  }

  private func push(
    to earlier: Remote, _ files: any RemoteFiles, _ replica: Replica, _ remoteRoots: RemoteRoots,
    _ options: SyncOptions, into report: inout SyncReport
  ) throws {
    let ledger = try catalog.pinnedLedger(to: "sync")
    // Its keys go with the password of this very ledger.
    guard var remote = ledger.remotes.first(where: { $0.target == earlier.target }) else { return }
    remote.view = earlier.view
    report.lag = try ledger.isPasswordOutdated ? .password : .none
    try RemoteCheck(of: vault).readBack(replica, &remote, ledger, wholly: options.checks)
    var push = try Push(ledger, to: remote, files, replica, remoteRoots)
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
    try push.run(pruning: options.prunes, at: catalog.now)
    var view = push.view
    let isRecent = view.synced.map { ($0..<$0.adding(seconds: 3600)).contains(catalog.now) } == true
    if report.failures.isEmpty, push.damaged.isEmpty, view != earlier.view || !isRecent {
      view.synced = catalog.now
    }
    try catalog.write { try $0.changeRemote(remote.target) { $0.view = view } }
    report.isDone = true
    if !push.damaged.isEmpty {
      report.failures.append(
        CofferError(
          .damaged, "Some blocks are damaged in this store, and were not sent.", remedy: .repair)
      )
    }
  }

  private func complaints(about remoteRoots: RemoteRoots, at name: String) -> [CofferError] {
    if remoteRoots.heads.contains(where: { !$0.isMerged }) {
      catalog.monitor.tell(
        Message(
          "\(name) holds changes under the vault's former key. They arrive once the device that made them has been given the new password.",
          remedy: .pruneIfDeviceIsGone))
    }
    guard !remoteRoots.unreadable.isEmpty else { return [] }
    return [
      CofferError(
        .damaged,
        "Some changes at \(name) cannot be read: their files have been altered, or have not all arrived. Sync the other devices, then this one again.",
        remedy: .pruneToGiveUp)
    ]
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

  /// An error for each item of which some content is not in this store.
  private func itemsLackingBlocks() throws -> [CofferError] {
    try catalog.holdingBlocks {
      try catalog.read { snapshot in
        let present = Set(try catalog.heap.names())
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
