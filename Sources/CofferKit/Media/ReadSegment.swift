import CofferMedia

/// Makes a segment of what ``GetPlayback`` describes.
package struct ReadSegment: DownloadRequest, WireRequest {
  package static let name = "media.segment"
  package static let policy = Policy.use

  private let segment: FilmSegment
  private let path: ItemPath
  private let player: Int

  /// - Parameter player: Any number that the caller keeps to. A request cancels the one before it
  ///   with the same number, so a seek does not wait for a segment that nobody will see.
  package init(_ segment: FilmSegment, of path: ItemPath, player: Int) {
    (self.segment, self.path, self.player) = (segment, path, player)
  }

  package func run(in vault: Vault, to sink: Sink) throws {
    try Previewer.of(path, in: vault) { try $0.make(segment, for: player, to: sink) }
  }
}
