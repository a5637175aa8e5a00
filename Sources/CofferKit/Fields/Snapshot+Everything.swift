import CofferCatalog
import CofferLedger

/// For requests that change many items, where a folder stands for all that it holds.
extension Snapshot {
  /// The live entries that a path means, with all that they hold.
  func everything(at path: ItemPath) throws -> [Entry] {
    guard path != .top else { return tree.descendants(of: [Tree.top]).filter(tree.isLive) }
    let found = try target(path)
    if found[0].isFolder { try requireOpen(tree.path(of: found[0])) }
    return found + tree.descendants(of: found.filter(\.isFolder).map(\.id)).filter(tree.isLive)
  }

  func lockedFolders(among entries: [Entry]) -> [ItemPath] {
    entries.filter { tree.locks[$0.id]?.isOpen == false }.map(tree.path)
  }
}

extension Monitor {
  func tell(ofPassingOver locked: [ItemPath]) {
    for path in locked.withoutRepeats {
      tell(
        Message("'\(path)' is locked, so what it holds was left as it is.", remedy: .unlockFolder))
    }
  }
}
