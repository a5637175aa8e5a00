import CofferCatalog
import CofferLedger

/// Opens every item of a vault, the trash and empty or protected folders included, as it stands at
/// one moment.
package struct Dump {
  private let vault: Vault

  package init(of vault: Vault) { self.vault = vault }

  /// - Returns: What could not be read, and was left out.
  package func visit(_ body: (DumpedItem) throws -> Void) throws -> [CofferError] {
    try vault.catalog.holdingBlocks {
      let snapshot = try vault.catalog.read { $0 }
      let (tree, own) = (snapshot.tree, try OwnTrash(snapshot, isProven: vault.isProven))
      var failures = snapshot.isComplete ? [] : [CofferError.incompleteCatalog]
      try snapshot.tellOfWaiting(to: vault.monitor)
      own.tellOfWithheld(to: vault.monitor)
      let entries = tree.placed.filter {
        !$0.isFolder || tree.locks[$0.id] != nil || tree.children(of: [$0.id]).isEmpty
      }
      let kept = own.rows.filter { !$0.entry.isFolder || $0.isLocked }
      let byID = Dictionary(uniqueKeysWithValues: entries.map { ($0.id.description, $0) })
      let keptByID = Dictionary(
        uniqueKeysWithValues: kept.map { ($0.entry.id.description, $0.entry) })
      let reader = vault.catalog.reader()
      let meter = Meter(vault.monitor, total: nil)
      for var item in try (entries.map(snapshot.describe) + kept.map(own.describe)).sortedByPath {
        try vault.monitor.cancellation.check()
        guard let entry = (item.keptBecause == nil ? byID : keptByID)[item.id] else { continue }
        guard !item.isLocked || !entry.isFolder else {
          vault.monitor.tell(
            .leftOut(
              locked: item.path, isTrashed: item.trashed != nil && item.keptBecause == nil))
          continue
        }
        item.expires = nil
        let revisions: [Revision]
        do {
          revisions = try reading("'\(item.path)'") {
            try Revision.all(of: entry, in: item.path.parent, snapshot.keyring, reveal: true)
          }
        } catch {
          failures.append(CofferError(error))
          continue
        }
        try body(
          DumpedItem(item: item, revisions: revisions) { revision, attachment, sink in
            let open = OpenRecord(
              try entry.record.revisions[revision - 1], keyring: vault.storage.keyring)
            let file = try open.file(attachment: attachment?.fileName, at: item.path)
            try reading("'\(item.path)'") { try reader.read(file, meter: meter, to: sink) }
          })
      }
      return failures
    }
  }
}
