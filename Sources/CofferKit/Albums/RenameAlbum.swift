import CofferCatalog
import CofferLedger
import CofferSystem

/// Gives an album another name, which may be that of one to join. With no name the album ends, and its
/// pictures stay. The reply is how many files were in it.
package struct RenameAlbum: VaultRequest, WireRequest {
  package static let name = "album.rename"
  package static let policy = Policy.use

  private let album: String
  private let newName: String?

  package init(_ album: String, to newName: String?) {
    (self.album, self.newName) = (album, newName)
  }

  package func run(in vault: Vault) throws -> Int {
    let (count, locked) = try vault.catalog.write { transaction in
      let members = try transaction.snapshot.members(ofAlbum: album)
      guard newName != album else { return (members.count, [ItemPath]()) }
      let cover = Album.chosenCover(of: album, among: members)
      for member in members {
        try vault.monitor.cancellation.check()
        var open = try transaction.snapshot.open(member)
        let path = transaction.snapshot.tree.path(of: member)
        try open.apply(.album(album, isPresent: false), at: path)
        if let newName {
          try open.apply(
            member.id == cover?.id ? .cover(of: newName) : .album(newName, isPresent: true),
            at: path)
        }
        try transaction.save(open.finish(at: vault.now))
      }
      let everything = try transaction.snapshot.everything(at: .top)
      return (members.count, transaction.snapshot.lockedFolders(among: everything))
    }
    vault.monitor.tell(ofPassingOver: locked)
    return count
  }
}
