import CofferSystem

/// What a browser must know to choose how to play a film. The original costs nothing, a copy of its
/// pictures little, and a conversion most.
package struct Playback: Equatable, Sendable {
  package let milliseconds: Int
  /// The file's MIME type with its exact codecs. Nil if a browser would play it wrongly or not at all.
  package var originalType: String?
  /// The same of ``FilmSegment/Track/copiedPictures``. Nil if they cannot be copied.
  package let copyType: String?
  package let hasSound: Bool
  package let isHighRange: Bool

  package init(
    milliseconds: Int, originalType: String?, copyType: String?, hasSound: Bool, isHighRange: Bool
  ) {
    (self.milliseconds, self.originalType, self.copyType) = (milliseconds, originalType, copyType)
    (self.hasSound, self.isHighRange) = (hasSound, isHighRange)
  }
}

extension Playback: Packed {
  package init(from reader: inout ByteReader) throws {
    self.init(
      milliseconds: try reader.number(), originalType: try reader.value(),
      copyType: try reader.value(), hasSound: try reader.flag(), isHighRange: try reader.flag())
    guard milliseconds <= MediaFacts.lengthLimit,
      [originalType, copyType].allSatisfy({ $0?.utf8.count ?? 0 <= 128 })
    else { throw Malformed() }
  }

  package func write(to writer: inout ByteWriter) {
    writer.number(milliseconds)
    writer.value(originalType)
    writer.value(copyType)
    writer.flag(hasSound)
    writer.flag(isHighRange)
  }
}
