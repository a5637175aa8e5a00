import CofferCatalog
import CofferLedger
import CofferMedia
import CofferSystem

/// Gives one picture or film in the forms that browsers show.
struct Previewer {
  let file: StoredFile
  let facts: MediaFacts
  private let vault: Vault
  private let path: ItemPath
  private let source: PreviewCache.Source
  private let standing: PreviewCache.Standing

  /// Lends `body` the previewer of an item, whose blocks stay where they are meanwhile.
  static func of<Result>(_ path: ItemPath, in vault: Vault, _ body: (Previewer) throws -> Result)
    throws -> Result
  {
    try vault.catalog.holdingBlocks {
      let (entry, standing) = try vault.catalog.read { snapshot in
        let entry = try snapshot.item(path)
        return (entry, snapshot.tree.previewStanding(of: entry.id))
      }
      let file = try vault.storage.open(entry).file(attachment: nil, at: path)
      guard let facts = file.facts else {
        throw CofferError(
          .invalid, "'\(path)' is not known to be a picture or a film.", remedy: .examineMedia)
      }
      let source = PreviewCache.Source(item: entry.id, content: file.stream.id)
      do {
        guard facts.canBeShown else { throw MediaWorker.Failure.refused }
        return try body(
          Previewer(
            file: file, facts: facts, vault: vault, path: path, source: source, standing: standing))
      } catch let failure as MediaWorker.Failure {
        throw CofferError(.failed, "'\(path)' cannot be shown, but can be extracted. \(failure)")
      }
    }
  }

  /// The JPEG of a picture that browsers lack. Nil if they get the original, as of any film.
  func conversion() throws -> Conversion? {
    guard facts.format.kind == .picture, !facts.suitsBrowsers else { return nil }
    return try vault.state.previews.conversion(
      of: source, standing, spillingInto: vault.store.environment.scratchFolder,
      until: vault.monitor.cancellation
    ) { conversion, stop in
      let meter = Meter(vault.monitor, total: file.stream.size)
      try worker(until: stop).convert(size: file.stream.size, from: original(meter: meter)) {
        try conversion.write($1, at: $0)
      }
    }
  }

  func original(meter: Meter?) -> MediaWorker.Source {
    vault.catalog.reader().source(of: file, at: path, meter: meter)
  }

  func playback() throws -> Playback {
    let (size, bytes) = try film()
    var playback = try worker(until: vault.monitor.cancellation)
      .playback(lasting: facts.milliseconds, size: size, from: bytes)
    // The original of a motion photo is its still.
    if facts.format.kind == .picture { playback.originalType = nil }
    return playback
  }

  func make(
    _ segment: FilmSegment, for player: Int, to sink: (ArraySlice<UInt8>) throws -> Void
  ) throws {
    let (size, bytes) = try film()
    try vault.state.previews.makingSegment(
      of: source, standing, for: player, until: vault.monitor.cancellation
    ) { try worker(until: $0).make(segment, size: size, from: bytes, to: sink) }
  }

  /// The whole of a film, or the part of a motion photo that is one.
  private func film() throws -> (size: Int, bytes: MediaWorker.Source) {
    guard let part = facts.format.kind == .film ? 0..<file.stream.size : facts.motion else {
      throw CofferError(.invalid, "'\(path)' is a still picture, and cannot be played.")
    }
    let (whole, start) = (original(meter: nil), part.lowerBound)
    return (part.count, { try whole(start + $0.lowerBound..<start + $0.upperBound, $1) })
  }

  private func worker(until stop: Cancellation) throws -> MediaWorker {
    MediaWorker(try vault.store.environment.workerSettings, until: stop)
  }
}
