import CofferCatalog
import CofferLedger
import CofferSystem

/// Everything about one item, in the clear, for an export.
package struct DumpedItem {
  package let item: Item
  /// Oldest first. The last is the item as it is.
  package let revisions: [Revision]
  /// Passes a sink the content, or an attachment, that the revision of that number had.
  package let read:
    (_ revision: Int, Item.File?, _ sink: (ArraySlice<UInt8>) throws -> Void) throws -> Void
}

extension Vault {
  /// Opens every item, the trash and empty or protected folders included, as the vault stands at
  /// one moment.
  ///
  /// - Returns: What could not be read, and was left out.
  package func dump(to body: (DumpedItem) throws -> Void) throws -> [CofferError] {
    try holdingBlocks {
      let snapshot = try read { $0 }
      let (tree, own) = (snapshot.tree, try OwnTrash(snapshot, isProven: isProven))
      var failures = snapshot.isComplete ? [] : [CofferError.incompleteCatalog]
      try tellOfWaiting(in: snapshot)
      tellOfWithheld(in: own)
      let entries = tree.placed.filter {
        !$0.isFolder || tree.locks[$0.id] != nil || tree.children(of: [$0.id]).isEmpty
      }
      let kept = own.rows.filter { !$0.entry.isFolder || $0.isLocked }
      let byID = Dictionary(uniqueKeysWithValues: entries.map { ($0.id.description, $0) })
      let keptByID = Dictionary(
        uniqueKeysWithValues: kept.map { ($0.entry.id.description, $0.entry) })
      let reader = self.reader()
      let meter = Meter(monitor, total: nil)
      for var item in try (entries.map(snapshot.describe) + kept.map(own.describe)).sortedByPath {
        try monitor.cancellation.check()
        guard let entry = (item.keptBecause == nil ? byID : keptByID)[item.id] else { continue }
        guard !item.isLocked || !entry.isFolder else {
          monitor.notice(
            Self.leftOut(
              locked: item.path, isTrashed: item.trashed != nil && item.keptBecause == nil))
          continue
        }
        item.expires = nil
        let revisions: [Revision]
        do {
          revisions = try reading("'\(item.path)'") {
            try history(of: entry, in: item.path.parent, reveal: true)
          }
        } catch {
          failures.append(CofferError(error))
          continue
        }
        try body(
          DumpedItem(item: item, revisions: revisions) { revision, attachment, sink in
            let open = OpenRecord(
              try entry.record.revisions[revision - 1], keyring: storage.keyring)
            let file = try open.file(attachment: attachment?.fileName, at: item.path)
            try reading("'\(item.path)'") { try reader.read(file, meter: meter, to: sink) }
          })
      }
      return failures
    }
  }

  package static func leftOut(locked folder: ItemPath, isTrashed: Bool = false) -> String {
    "The locked folder '\(folder)' was left out. "
      + (isTrashed ? "Restore it from the trash and give" : "Give")
      + " --folder-password-file to include it."
  }
}
