import CofferMedia
import CofferSystem

/// What is known of a file that is a picture or a film.
package struct Media: Equatable, Sendable {
  let facts: MediaFacts
  /// The id of a Live Photo's other half: the still's film, or the film's still.
  package internal(set) var otherHalf: String?

  package var kind: MediaFormat.Kind { facts.format.kind }
  /// From its bytes, whatever its name.
  package var mimeType: String { facts.format.mimeType }
  /// In pixels, once it is turned upright.
  package var width: Int { facts.width }
  package var height: Int { facts.height }
  package var taken: CaptureTime? { facts.taken }
  /// How long it lasts, if it is a film.
  package var milliseconds: Int? { kind == .film ? facts.milliseconds : nil }
  /// Whether its ``Preview`` has to be made first, which takes a while.
  package var needsConversion: Bool { !facts.suitsBrowsers }
}

/// One page of the pictures and films, newest first. A Live Photo is there once, as its still.
package struct Timeline: Equatable, Sendable {
  package struct Tile: Equatable, Sendable {
    package let id: String
    package let title: String
    /// When it was taken, or else the file's date, as a clock on the wall read it: seconds since
    /// that clock read the start of 1970. Show it as if it were UTC.
    package let time: Int
    package let isFavorite: Bool
    package let media: Media
  }

  package struct Month: Equatable, Sendable {
    package let year: Int
    /// From 1.
    package let month: Int
    package internal(set) var count: Int
  }

  /// The tiles that were asked for.
  package let tiles: [Tile]
  /// The months of the whole timeline that have tiles, newest first.
  package let months: [Month]

  /// How many tiles the whole timeline has.
  package var total: Int { months.reduce(0) { $0 + $1.count } }
}

/// A picture or a film in a form that browsers show: the file itself, or a conversion of it.
package struct Preview: Equatable, Sendable {
  package let mimeType: String
  package let size: Int
}

extension Media: BinaryCoded {
  package init(from reader: inout ByteReader) throws {
    self.init(facts: try reader.value(), otherHalf: try reader.value() as String?)
  }

  package func write(to writer: inout ByteWriter) { writer.values(facts, otherHalf) }
}

extension Timeline: BinaryCoded {
  package init(from reader: inout ByteReader) throws {
    tiles = try reader.list {
      Tile(
        id: try $0.value(), title: try $0.value(), time: try $0.value(), isFavorite: try $0.value(),
        media: try $0.value())
    }
    months = try reader.list {
      Month(year: try $0.value(), month: try $0.value(), count: try $0.value())
    }
  }

  package func write(to writer: inout ByteWriter) {
    writer.list(tiles) { $0.values($1.id, $1.title, $1.time, $1.isFavorite, $1.media) }
    writer.list(months) { $0.values($1.year, $1.month, $1.count) }
  }
}

extension Preview: BinaryCoded {
  package init(from reader: inout ByteReader) throws {
    self.init(mimeType: try reader.value(), size: try reader.value())
  }

  package func write(to writer: inout ByteWriter) { writer.values(mimeType, size) }
}
