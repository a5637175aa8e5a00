import CofferCatalog
import CofferLedger
import CofferMedia
import CofferSystem

/// Moves a picture's duplicates to the trash. The one that stays gains what the person had given them:
/// albums, tags, a star, a caption, and a date or a place that it lacks.
package struct KeepOneCopy: VaultRequest, WireRequest {
  package static let name = "media.keep-one"
  package static let policy = Policy.use

  private let kept: ItemPath
  private let others: [ItemPath]

  package init(_ kept: ItemPath, trashing others: [ItemPath]) {
    (self.kept, self.others) = (kept, others)
  }

  package func run(in vault: Vault) throws {
    try vault.catalog.holdingBlocks {
      let (entry, path) = try vault.catalog.read { snapshot in
        let entry = try snapshot.item(kept)
        return (entry, snapshot.tree.path(of: entry))
      }
      // It is about to be the only copy, so it has to be whole on the disk.
      let file = try vault.storage.open(entry).file(attachment: nil, at: path)
      try reading("'\(path)'") {
        try vault.catalog.reader(fromDisk: true)
          .read(file, meter: Meter(vault.monitor, total: file.stream.size)) { _ in }
      }
      try vault.catalog.write { transaction in
        let keeper = try transaction.snapshot.item(kept)
        var open = try transaction.snapshot.open(keeper)
        guard open.record.content?.stream == file.stream.id else {
          throw CofferError.changedMeanwhile
        }
        let spare = try others.map { try transaction.snapshot.item($0) }.filter {
          $0.id != keeper.id
        }
        for copy in spare {
          try take(from: copy, into: &open, of: keeper, in: transaction.snapshot)
        }
        // Even an edit that sets nothing keeps it from going with a deletion that did not see this one,
        // as when two devices each keep another copy.
        try transaction.save(open.finish(at: vault.now))
        try transaction.trash(spare)
      }
    }
  }

  private func take(
    from copy: Entry, into open: inout OpenRecord, of keeper: Entry, in snapshot: Snapshot
  ) throws {
    let (path, target) = (snapshot.tree.path(of: copy), snapshot.tree.path(of: keeper))
    guard let theirs = copy.shot?.media, let own = keeper.shot?.media else {
      throw CofferError(.invalid, "'\(path)' and '\(target)' are not both pictures. Leave one out.")
    }
    // The copy that lasts could else go for one that fades, or a caption leave its locked folder.
    guard snapshot.protection(of: copy) == snapshot.protection(of: keeper) else {
      throw CofferError.protectedDifferently(path, target)
    }
    let other = try snapshot.open(copy)
    var union = Union(of: open)
    try union.takeAllButTitle(other, at: path)
    open = union.open
    for album in theirs.albums { try open.apply(.album(album, isPresent: true), at: target) }
    for album in theirs.albums where copy.shot?.covers[album] != nil {
      let cover = Album.chosenCover(of: album, among: try snapshot.members(ofAlbum: album))
      if cover?.id == copy.id { try open.apply(.cover(of: album), at: target) }
    }
    if let dating = theirs.dating, open[Field.taken] == nil, dating.time != own.taken,
      own.dating.map({ dating.source < $0.source }) ?? true
    {
      try open.apply(.taken(dating.time), at: target)
    }
    if let position = theirs.position, own.position == nil, open[Field.position] == nil {
      open.set(Field.position, open: position.description.utf8)
    }
    // A copy with other pixels may have been saved upright.
    if let turn = other[Field.turn], open[Field.turn] == nil,
      (own.facts.width, own.facts.height) == (theirs.facts.width, theirs.facts.height)
    {
      open.set(Field.turn, open: turn.data)
    }
  }
}
