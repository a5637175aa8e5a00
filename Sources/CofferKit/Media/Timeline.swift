import CofferSystem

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
}

extension Timeline: Packed {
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
