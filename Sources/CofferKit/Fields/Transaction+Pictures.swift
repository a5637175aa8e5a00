import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferMedia
import CofferSystem

extension Transaction {
  /// Changes pictures and films, and says how many of them that made a difference to.
  ///
  /// A date or an album is the whole stack's, so its files stay together whichever of them is left. A turn is one
  /// file's, as an edited version may be upright already.
  @discardableResult
  mutating func change(_ pictures: [Entry], by changes: [PictureChange]) throws -> Int {
    let chosen = Set(pictures.map(\.id))
    var (count, done) = (0, Set<Identifier>())
    for picture in pictures where !done.contains(picture.id) {
      let stack = snapshot.stack(of: picture)
      let shown = stack.media(of: stack.members[0])
      for member in stack.members {
        done.insert(member.id)
        var open = try snapshot.open(member)
        let (path, isChosen) = (snapshot.tree.path(of: member), chosen.contains(member.id))
        for change in changes {
          switch change {
          case .turn where !isChosen: continue
          case .cover(let album) where !isChosen:
            try open.apply(.album(album, isPresent: true), at: path)
          case .shift: try open.apply(change, at: path, shown: shown)
          default: try open.apply(change, at: path)
          }
        }
        guard open.isChanged else { continue }
        try save(open.finish(at: now))
        if isChosen { count += 1 }
      }
    }
    return count
  }
}
