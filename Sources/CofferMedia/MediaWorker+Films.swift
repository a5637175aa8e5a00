import CofferSystem

extension MediaWorker {
  /// Twenty seconds of a film at 200 Mbit/s.
  private static let segmentLimit = 512 << 20

  /// - Parameter milliseconds: The film's length if it is known, or else zero. Some films have to
  ///   be read to their end to find it.
  package func playback(lasting milliseconds: Int, size: Int, from source: Source) throws
    -> Playback
  {
    let answer = try run(
      .describePlayback, milliseconds.encoded, by: .film, size: size, within: settings.patience,
      source
    ) { _, _ in throw Malformed() }
    guard let playback = try? Playback(decoding: answer) else { throw Failure.crashed }
    return playback
  }

  package func make(
    _ segment: FilmSegment, size: Int, from source: Source,
    to sink: (ArraySlice<UInt8>) throws -> Void
  ) throws {
    var count = 0
    _ = try run(
      .makeSegment, segment.encoded, by: .film, size: size, within: settings.patience, source
    ) { offset, bytes in
      guard offset == count, count + bytes.count <= Self.segmentLimit else { throw Malformed() }
      count += bytes.count
      try sink(bytes)
    }
  }
}
