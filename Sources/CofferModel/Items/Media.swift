import CofferMedia
import CofferSystem

/// What is known of a file that is a picture or a film.
package struct Media: Equatable, Sendable {
  package let facts: MediaFacts
  /// The id of a Live Photo's other half: the still's film, or the film's still.
  package var otherHalf: String?

  package init(facts: MediaFacts, otherHalf: String? = nil) {
    (self.facts, self.otherHalf) = (facts, otherHalf)
  }

  package var kind: MediaFormat.Kind { facts.format.kind }
  /// From its bytes, whatever its name.
  package var mimeType: String { facts.format.mimeType }
  /// In pixels, once it is turned upright.
  package var width: Int { facts.width }
  package var height: Int { facts.height }
  package var taken: CaptureTime? { facts.taken }
  /// How long it lasts, if it is a film.
  package var milliseconds: Int? { kind == .film ? facts.milliseconds : nil }
}

/// A picture or a film in a form that browsers show: the file itself, or a conversion of it.
package struct Preview: Equatable, Codable, Sendable {
  package let mimeType: String
  package let size: Int

  package init(mimeType: String, size: Int) { (self.mimeType, self.size) = (mimeType, size) }
}

extension Media: Packed {
  package init(from reader: inout ByteReader) throws {
    self.init(facts: try reader.value(), otherHalf: try reader.value() as String?)
  }

  package func write(to writer: inout ByteWriter) { writer.values(facts, otherHalf) }
}
