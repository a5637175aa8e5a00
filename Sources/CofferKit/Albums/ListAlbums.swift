import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSystem

/// The albums of the pictures in sight, in the order of the alphabet.
package struct ListAlbums: VaultRequest, WireRequest {
  package static let name = "album.list"
  /// Shells ask it too, to complete a name.
  package static let policy = Policy.passive

  package init() {}

  package func run(in vault: Vault) throws -> [Album] {
    try vault.catalog.read { snapshot in
      var members: [String: [Entry]] = [:]
      for entry in snapshot.tree.placed where snapshot.tree.isLive(entry) {
        for name in entry.shot?.media.albums ?? [] { members[name, default: []].append(entry) }
      }
      return members.compactMap { album(named: $0, of: $1, in: snapshot) }.sorted {
        (ByteString($0.name.utf8.folded), $0.name) < (ByteString($1.name.utf8.folded), $1.name)
      }
    }
  }

  private func album(named name: String, of members: [Entry], in snapshot: Snapshot) -> Album? {
    let tiles = members.map { snapshot.stack(of: $0).members[0] }
    /// Unasked, the cover is the newest picture, and one from a locked folder only for want of another.
    func merit(_ tile: Entry) -> (Int, Int, Int64, Identifier) {
      (
        snapshot.tree.protection(of: tile.id).lock == nil ? 1 : 0,
        tile.shot?.facts.canBeShown == true ? 1 : 0, tile.shot?.media.wallClock ?? 0, tile.id
      )
    }
    guard
      let cover = Album.chosenCover(of: name, among: members)
        ?? tiles.map({ (merit: merit($0), tile: $0) }).max(by: { $0.merit < $1.merit })?.tile
    else { return nil }
    return Album(
      name: name, count: Set(tiles.map(\.id)).count, cover: cover.id.description,
      coverTurn: cover.shot?.media.turn ?? 0)
  }
}
