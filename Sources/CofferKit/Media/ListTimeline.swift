import CofferCatalog
import CofferCrypto

/// A page of the pictures and films in a folder, at any depth. What is in the trash is not there, and
/// what is in an open locked folder only if that folder or an album is asked for.
package struct ListTimeline: VaultRequest, WireRequest {
  package static let name = "media.timeline"
  package static let policy = Policy.use

  private let folder: ItemPath
  private let album: String?
  private let favoritesOnly: Bool
  private let query: String?
  /// Which tiles, counted from the newest. It may reach past the last.
  private let range: Range<Int>
  private let withDays: Bool

  package init(
    in folder: ItemPath, album: String? = nil, favoritesOnly: Bool, matching query: String? = nil,
    range: Range<Int>, withDays: Bool = true
  ) {
    (self.folder, self.album, self.favoritesOnly) = (folder, album, favoritesOnly)
    (self.query, self.range, self.withDays) = (query, range, withDays)
  }

  package func run(in vault: Vault) throws -> Timeline {
    try vault.catalog.read { snapshot in
      var scope = TimelineIndex.Scope(album: album, isFavoritesOnly: favoritesOnly, query: query)
      if !folder.names.isEmpty {
        try snapshot.requireOpen(folder)
        scope.folders = try snapshot.target(folder).map(\.id)
      }
      return try snapshot.timeline(of: scope).page(range, withDays: withDays, in: snapshot)
    }
  }
}
