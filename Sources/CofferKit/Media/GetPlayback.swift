import CofferMedia

/// The ways in which a film can be played, or the film in a motion photo.
package struct GetPlayback: VaultRequest, WireRequest {
  package static let name = "media.playback"
  package static let policy = Policy.use

  private let path: ItemPath

  package init(of path: ItemPath) { self.path = path }

  package func run(in vault: Vault) throws -> Playback {
    try Previewer.of(path, in: vault) { try $0.playback() }
  }
}
