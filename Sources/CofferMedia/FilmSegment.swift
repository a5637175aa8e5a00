import CofferSystem

/// A few seconds of one track of a film. Each is made by itself, as a fragmented MP4 with its own
/// header, and those whose ranges meet join without a gap.
package struct FilmSegment: Equatable, Sendable {
  package enum Track: UInt8, CaseIterable, Sendable {
    /// Upright H.264 with square pixels, neither interlaced nor of high dynamic range.
    case pictures
    /// The film's own, from the last key frame at the range's start to the last one at its end. So
    /// there may be none, and then the segment has no bytes.
    case copiedPictures
    /// AAC in stereo, with silence wherever the film has no sound.
    case sound
  }

  /// How much later than in the film every time in a segment is, in seconds. A copied frame may be
  /// decoded before the film starts, and an MP4 has no negative times.
  package static let lead = 60
  /// The most milliseconds in one.
  package static let lengthLimit = 10_000

  package let track: Track
  package let milliseconds: Range<Int>
  /// Whether the film ends with it.
  package let isLast: Bool
  /// The degrees by which its pictures are turned clockwise, once they are upright.
  package let turn: Int

  /// Nil unless it ends after it starts, within the limits, and is turned by right angles.
  package init?(_ track: Track, from start: Int, to end: Int, isLast: Bool, turn: Int = 0) {
    guard 0 <= start, start < end, end <= MediaFacts.lengthLimit, end - start <= Self.lengthLimit,
      [0, 90, 180, 270].contains(turn)
    else { return nil }
    (self.track, milliseconds, self.isLast, self.turn) = (track, start..<end, isLast, turn)
  }
}

extension FilmSegment: Packed {
  package init(from reader: inout ByteReader) throws {
    guard
      let segment = FilmSegment(
        try reader.choice(), from: try reader.number(), to: try reader.number(),
        isLast: try reader.flag(), turn: try reader.number())
    else { throw Malformed() }
    self = segment
  }

  package func write(to writer: inout ByteWriter) {
    writer.byte(track.rawValue)
    writer.number(milliseconds.lowerBound)
    writer.number(milliseconds.upperBound)
    writer.flag(isLast)
    writer.number(turn)
  }
}
