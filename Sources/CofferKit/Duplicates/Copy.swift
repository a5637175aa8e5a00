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
  private let stackSize: Int

  init?(_ entry: Entry, in snapshot: Snapshot) {
    protection = snapshot.tree.protection(of: entry.id)
    guard let shot = entry.shot, snapshot.tree.isLive(entry), protection.lock == nil else {
      return nil
    }
    let members = snapshot.stack(of: entry).members
    (self.entry, facts, path) = (entry, shot.facts, snapshot.tree.path(of: entry))
    (isTile, stackSize) = (members[0].id == entry.id, members.count)
  }

  /// More pixels, then more of its stack, then a date from its camera. After that the folder and the name decide,
  /// so that the best of each group lie together, and `a.jpg` beats `a (2).jpg`.
  func isBetter(than other: Copy) -> Bool {
    func merit(_ copy: Copy) -> (Int, Int, Int) {
      let hasDate = copy.facts.dating?.source == .camera
      return (copy.facts.width * copy.facts.height, copy.stackSize, hasDate ? 1 : 0)
    }
    func place(_ copy: Copy) -> (Int, Identifier, Int, Identifier) {
      (copy.path.names.count, copy.entry.parent, copy.entry.title.bytes.count, copy.entry.id)
    }
    return merit(self) != merit(other) ? merit(self) > merit(other) : place(self) < place(other)
  }
}
