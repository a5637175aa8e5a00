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
    var isAllIdle = true
    func visit(_ index: Int, _ options: SyncOptions) throws {
      do {
        let visit = Visit(of: vault, to: targets[index], try connect(targets[index]), options)
        if try visit.run(into: &reports[index]) != .idle { isAllIdle = false }
      } catch {
        isAllIdle = false
        try translatingErrors(catalog.monitor.cancellation.check)
        reports[index].failures.append(CofferError(error))
      }
    }
    // The first remote is looked at in its turn, which comes before any other's.
    var isStopped = try Lookout(of: vault).isKeyReplaced(
      atAnyBut: targets[0], through: connect, remembering: !options.isDryRun)
    for index in targets.indices {
      if isStopped { reports[index].lag = .key } else { try visit(index, options) }
      isStopped = reports[index].lag == .key
    }
    guard !options.isDryRun, !options.isPullOnly, !isStopped else { return reports }

    // What a later remote has brought goes on to the earlier ones.
    let last = reports.lastIndex { $0.received > 0 } ?? 0
    for index in 0..<last where reports[index].isDone && reports[index].failures.isEmpty {
      var again = SyncOptions()
      again.isBrief = options.isBrief
      try visit(index, again)
    }
    if let index = reports.lastIndex(where: \.isDone) {
      if !isAllIdle { reports[index].failures += try itemsLackingBlocks() }
      _ = try catalog.read { try $0.tellOfWaiting(to: catalog.monitor) }
    }
    return reports
  }

  /// An error for each item of which some content is not in this store.
  private func itemsLackingBlocks() throws -> [CofferError] {
    try catalog.holdingBlocks {
      try catalog.read { snapshot in
        let present = Set(try catalog.heap.names())
        let absent = try snapshot.shared.dataBlocks().subtracting(present)
        let lacking = try snapshot.shared.streams(in: absent).filter { _, stream in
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
