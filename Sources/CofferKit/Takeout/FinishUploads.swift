import CofferCatalog
import CofferExchange
import CofferLedger
import CofferSystem

/// Does for files that have come one at a time what ``PutFiles`` does once it has stored them all: it
/// applies their sidecars, and keeps one of each picture that a Takeout has in several folders.
package struct FinishUploads: VaultRequest, WireRequest {
  package static let name = "sidecars.finish-uploads"
  package static let policy = Policy.use

  /// They are in this, at any depth.
  private let folder: ItemPath
  /// How long ago the first began.
  private let seconds: Int

  package init(in folder: ItemPath, seconds: Int) {
    (self.folder, self.seconds) = (folder, seconds)
  }

  package func run(in vault: Vault) throws -> SidecarReport {
    let start = vault.now.adding(seconds: -Int64(max(seconds, 0)))
    return try vault.catalog.holdingBlocks {
      let paths = try vault.catalog.read { try folders(filledSince: start, in: $0) }
      let round = SidecarRound(.takeout(since: start), in: vault)
      try round.run(in: paths)
      for notice in round.notices { vault.monitor.tell(notice) }
      return round.report
    }
  }

  private func folders(filledSince start: Instant, in snapshot: Snapshot) throws -> Set<ItemPath> {
    try snapshot.requireOpen(folder)
    let (tree, top) = (snapshot.tree, snapshot.spelling(of: folder))
    let inside = tree.descendants(of: tree.folders(at: top)).filter(\.isFolder).map(tree.path)
    return try Set([top] + inside).filter { path in
      let ids = tree.folders(at: path)
      guard tree.hasSidecars(in: ids) || path.names.last.map(TakeoutNames.isYearFolder) == true
      else { return false }
      return try tree.children(of: ids).contains { entry in
        try !entry.isFolder && entry.record.firstChanged?.seconds ?? 0 >= start.seconds
      }
    }
  }
}
