import CofferMedia
import CofferSystem

/// What is known of a file that is a picture or a film: its facts, and what the person has added.
package struct Media: Equatable, Sendable {
  package let facts: MediaFacts
  /// The best date that is known, the file's own apart.
  package var dating: Dating?
  /// The modification time that the file had.
  package let fileDate: Instant
  package var position: Position?
  /// The degrees by which the person has turned it clockwise: 0, 90, 180 or 270.
  package var turn = 0
  package var albums: [String] = []
  /// The id of a Live Photo's other half: the still's film, or the film's still.
  package var otherHalf: String?
  /// The ids of the other stills that share its tile: an edited one, its original, a raw picture.
  package var versions: [String] = []

  package init(facts: MediaFacts, fileDate: Instant) {
    (self.facts, self.fileDate) = (facts, fileDate)
    (dating, position) = (facts.dating, facts.position)
  }

  package var kind: MediaFormat.Kind { facts.format.kind }
  /// From its bytes, whatever its name.
  package var mimeType: String { facts.format.mimeType }
  /// In pixels, as it is shown.
  package var width: Int { turn % 180 == 0 ? facts.width : facts.height }
  package var height: Int { turn % 180 == 0 ? facts.height : facts.width }
  /// It is looked up each time, and never stored.
  package var place: Place? { position?.place }
  package var taken: CaptureTime? { dating?.time }
  /// How long it lasts, if it is a film.
  package var milliseconds: Int? { kind == .film ? facts.milliseconds : nil }

  /// The time that every screen shows: seconds since a clock on the wall read the start of 1970.
  package var wallClock: Int64 { taken?.wallClock ?? fileDate.wallClock }
}

extension Media: Packed {
  package init(from reader: inout ByteReader) throws {
    self.init(facts: try reader.value(), fileDate: try reader.value())
    (dating, position, turn) = (try reader.value(), try reader.value(), try reader.value())
    (albums, otherHalf, versions) = (try reader.value(), try reader.value(), try reader.value())
  }

  package func write(to writer: inout ByteWriter) {
    writer.values(facts, fileDate, dating, position, turn, albums, otherHalf, versions)
  }
}
