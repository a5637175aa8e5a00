import CofferCatalog

/// The files of an album that are in sight, by path.
package struct ListAlbumFiles: VaultRequest, WireRequest {
  package static let name = "album.files"
  package static let policy = Policy.use

  private let album: String

  package init(_ album: String) { self.album = album }

  package func run(in vault: Vault) throws -> [Item] {
    try vault.catalog.read { try $0.members(ofAlbum: album).map($0.describe).sortedByPath }
  }
}
