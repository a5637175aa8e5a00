import CofferCatalog
import CofferCrypto
import CofferExchange
import CofferLedger
import CofferSystem

/// What was changed in an entry whose item has been purged, protected or moved away, so that the mirror
/// may not reach it. That, and nothing else of the entry, becomes a new item in the trash. Of an entry that was
/// taken out of the recycle bin while its item was purged, all does.
struct Salvage {
  private let changes: NodeChanges
  /// Oldest first. All but the last value of a field end in the item's history.
  private let steps: [Settings]

  /// - Parameter movedIn: The item, if another device may have moved it into the mirror.
  init(_ changes: NodeChanges, of stored: Record?, base: Base?, movedIn: OpenRecord?) throws {
    self.changes = changes
    let lineage = changes.lineage
    if changes.isNewlyRestored, let stored, stored.presence == .purged,
      stored.edits.allSatisfy({ $0.kind == .purge })
    {
      steps = [try changes.presentValues]
    } else if let movedIn, changes.edits.isAhead {
      steps = try changes.values(unknownTo: movedIn)
    } else {
      steps = try changes.newValues { state in
        lineage.isProven || base == nil
          || (lineage.hasTrail ? state.time != base?.time : state.time.isAfter(base?.time))
      }
    }
  }

  /// Nil if there is nothing to keep, or if any device has kept it already.
  func record(in folder: Identifier, _ ids: MirrorIDs, _ snapshot: Snapshot) throws -> Record? {
    let (node, document, now) = (changes.node, changes.records.document, changes.now)
    let state = document.state(of: node)
    let id = Identifier(
      derivedAs: "mirror-salvage-v1",
      from: ids.author + node.uuid.encoded + state.digest.encoded + changes.type.encoded)
    guard !steps.allSatisfy(\.isEmpty), snapshot.shared.entries[id] == nil else { return nil }
    var open = snapshot.open(Record(id: id, type: changes.type))
    open.set(Field.title, open: try document.version(state, of: node, as: changes.type).title.bytes)
    open.set(Field.parent, open: folder.encoded)
    var held = Settings()
    for step in steps {
      for (field, setting) in step.sorted(by: { $0.key < $1.key })
      where held.updateValue(setting, forKey: field) != setting {
        try open.set(
          field, to: setting, from: changes.attachments.files(for: setting, of: node), at: now)
      }
      if open.isChanged, !step.isEmpty { open = snapshot.open(open.finish(at: now)) }
    }
    var record = open.record
    record.trash(as: .random(), at: now)
    return record
  }
}
