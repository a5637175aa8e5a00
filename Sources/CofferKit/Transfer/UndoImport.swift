import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSystem

/// The mark that the latest import on this device gave to its records, in ``Field/importMark``.
struct LastImport: StoreState {
  static let label = "last-import"

  let mark: Identifier

  init(mark: Identifier) { self.mark = mark }
  init(from reader: inout ByteReader) throws { mark = try reader.value() }
  func write(to writer: inout ByteWriter) { writer.value(mark) }
}

/// Moves to the trash what the latest import on this device added. What has been changed, moved or used
/// for a counted code since then stays, with the folders above it.
package struct UndoImport: VaultRequest, WireRequest {
  package static let name = "transfer.undo-import"
  package static let policy = Policy.use

  package struct Report: Codable, Sendable {
    /// How many items went, not counting folders.
    package let removed: Int
    /// Which those are, in a dry run.
    package var going: [Item] = []
    /// The items that stay.
    package let changed: [Item]
  }

  /// Whether only to say what would happen.
  private let dryRun: Bool

  package init(dryRun: Bool = false) { self.dryRun = dryRun }

  package func run(in vault: Vault) throws -> Report {
    let (report, mayBeMore) =
      try dryRun
      ? vault.catalog.read { snapshot in
        let plan = try Plan(in: snapshot)
        var report = plan.report
        report.going = try plan.going.filter { !$0.isFolder }.map(snapshot.describe).sortedByPath
        return (report, snapshot.hasClosedFolder)
      }
      : vault.catalog.write { transaction in
        let plan = try Plan(in: transaction.snapshot)
        try transaction.trash(plan.going)
        return (plan.report, transaction.snapshot.hasClosedFolder)
      }
    if mayBeMore {
      vault.monitor.tell("Anything that the import put in a folder that is locked now stays there.")
    }
    return report
  }

  private struct Plan {
    let going: [Entry]
    let report: Report

    init(in snapshot: Snapshot) throws {
      let (tree, mark) = (snapshot.tree, try snapshot.shared.state(LastImport.self)?.mark.encoded)
      var (untouched, changed) = ([Entry](), [Entry]())
      for entry in tree.placed where mark != nil && tree.isLive(entry) {
        var isMarked = false
        try entry.forEachValue { if $0 == Field.importMark { isMarked = Array($1) == mark } }
        guard isMarked else { continue }
        // An import's last edit sets the mark.
        let isAsImported =
          try entry.record.edits.last?.values.contains { $0.field == Field.importMark } == true
        // To make it device-only or fading takes no edit, but leaves a trace in the shared ledger.
        let wasTaken =
          tree.protection(of: entry.id).side == .local && snapshot.shared.entries[entry.id] != nil
        if isAsImported && !wasTaken { untouched.append(entry) } else { changed.append(entry) }
      }
      // What is in a folder that has been moved, renamed or locked has been so too.
      let tended = Set(changed.filter(\.isFolder).map(\.id))
      let start = untouched.partition { tree.ancestors(of: $0).contains { tended.contains($0.id) } }
      changed += untouched[start...]
      untouched.removeSubrange(start...)
      let ids = Set(untouched.map(\.id))
      var needed: Set<Identifier> = []
      for entry in tree.placed where tree.isLive(entry) && !ids.contains(entry.id) {
        for folder in tree.ancestors(of: entry) {
          guard needed.insert(folder.id).inserted else { break }
        }
      }
      going = untouched.filter { !needed.contains($0.id) }
      report = Report(
        removed: going.count { !$0.isFolder },
        changed: try changed.filter { !$0.isFolder }.map(snapshot.describe).sortedByPath)
      guard going.isEmpty, report.changed.isEmpty else { return }
      let unless =
        mark != nil && snapshot.hasClosedFolder ? ", unless it went into a locked folder" : ""
      throw CofferError(
        .notFound,
        "There is no import to undo\(unless). Only the latest one on this device can be undone.")
    }
  }
}
