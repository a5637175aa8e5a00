import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferMedia
import CofferSystem

/// A picture or a film that may be a duplicate.
struct Copy: Sendable {
  let entry: Entry
  let facts: MediaFacts
  let path: ItemPath
  let protection: Protection
  /// Whether it is the file that its stack's tile shows.
  let isTile: Bool
  /// The other files of its stack.
  let companions: [Identifier]

  init?(_ entry: Entry, in snapshot: Snapshot) {
    protection = snapshot.tree.protection(of: entry.id)
    guard let shot = entry.shot, snapshot.tree.isLive(entry), protection.lock == nil else {
      return nil
    }
    let members = snapshot.stack(of: entry).members
    (self.entry, facts, path) = (entry, shot.facts, snapshot.tree.path(of: entry))
    (isTile, companions) = (members[0].id == entry.id, members.map(\.id).filter { $0 != entry.id })
  }

  /// Whether its history holds other bytes than it has now.
  var hasEarlierContent: Bool {
    get throws {
      try entry.record.edits.count { $0.values.contains { $0.field == Field.content } } > 1
    }
  }

  /// More pixels, then more of its stack, then a date from its camera. After that the folder and the name decide,
  /// so that the best of each group lie together, and `a.jpg` beats `a (2).jpg`.
  func isBetter(than other: Copy) -> Bool {
    func merit(_ copy: Copy) -> (Int, Int, Int) {
      let hasDate = copy.facts.dating?.source == .camera
      return (copy.facts.width * copy.facts.height, copy.companions.count, hasDate ? 1 : 0)
    }
    func place(_ copy: Copy) -> (Int, Identifier, Int, Identifier) {
      (copy.path.names.count, copy.entry.parent, copy.entry.title.bytes.count, copy.entry.id)
    }
    return merit(self) != merit(other) ? merit(self) > merit(other) : place(self) < place(other)
  }
}
