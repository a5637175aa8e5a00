import CofferMedia

/// ``GetPlayback`` for a phone.
package struct PhonePlayback: VaultRequest, WireRequest {
  package static let name = "phone.playback"
  package static let policy = Policy.use

  private let id: String

  package init(of id: String) { self.id = id }

  package func run(in vault: Vault) throws -> Playback {
    try GetPlayback(of: vault.pathForPhone(to: id)).run(in: vault)
  }
}

/// ``ReadSegment`` for a phone.
package struct PhoneSegment: DownloadRequest, WireRequest {
  package static let name = "phone.segment"
  package static let policy = Policy.use

  private let segment: FilmSegment
  private let id: String
  private let player: Int

  package init(_ segment: FilmSegment, of id: String, player: Int) {
    (self.segment, self.id, self.player) = (segment, id, player)
  }

  package func run(in vault: Vault, to sink: Sink) throws {
    try ReadSegment(segment, of: vault.pathForPhone(to: id), player: player).run(
      in: vault, to: sink)
  }
}
