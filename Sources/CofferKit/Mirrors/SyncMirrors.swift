import CofferSync
import CofferSystem

/// Brings each mirror into step. One that fails is reported, and does not stop the others.
package struct SyncMirrors: VaultRequest, WireRequest {
  package static let name = "mirror.sync"
  package static let policy = Policy.use

  /// Nil for all.
  private let targets: [Name]?

  package init(_ targets: [Name]? = nil) { self.targets = targets }

  package func run(in vault: Vault) throws -> [MirrorReport] {
    func round(of target: Name) throws -> MirrorReport {
      var round = MirrorRound(of: target, in: vault)
      try round.run()
      return round.report
    }
    var reports = try (targets ?? vault.catalog.read { try $0.mirrors.map(\.target) }).map(round)
    // What a later one has brought goes into the earlier ones too.
    for index in 0..<(reports.lastIndex(where: \.hasChangedVault) ?? 0) where reports[index].isDone
    {
      var round = MirrorRound(continuing: reports[index], in: vault)
      try round.run()
      reports[index] = round.report
    }
    return reports
  }
}

extension VaultAccess {
  /// Syncs some mirrors after the remotes, so that they hold nothing that other devices cannot have, and
  /// then sends the remotes what the mirrors have brought.
  package func sync(_ mirrors: [Name], after reports: inout [SyncReport], _ options: SyncOptions)
    throws -> [MirrorReport]
  {
    guard !mirrors.isEmpty, !options.isDryRun else { return [] }
    let mirrored = try perform(SyncMirrors(mirrors))
    guard mirrored.contains(where: \.hasChangedVault), !reports.isEmpty else { return mirrored }
    try dropSettledConflicts(from: &reports)
    guard reports.allSatisfy({ $0.isDone && $0.problems.isEmpty }) else { return mirrored }
    var again = SyncOptions()
    again.targets = options.targets
    let first = reports
    reports = try perform(Sync(again)).map { report in
      first.first { $0.remote == report.remote }.map(report.after) ?? report
    }
    return mirrored
  }

  /// A mirror may have settled what a remote has brought.
  private func dropSettledConflicts(from reports: inout [SyncReport]) throws {
    guard reports.contains(where: { !$0.conflicts.isEmpty }) else { return }
    let open = Set(try perform(ListConflicts(reveal: false)).map(\.item.path.names))
    for index in reports.indices { reports[index].conflicts.removeAll { !open.contains($0.names) } }
  }
}
