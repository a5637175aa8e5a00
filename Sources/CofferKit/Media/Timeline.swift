import CofferSystem

/// One page of the pictures and films, newest first. The files of a `Stack` are there once.
package struct Timeline: Equatable, Sendable {
  package struct Tile: Equatable, Sendable {
    package let id: String
    package let title: String
    package let isFavorite: Bool
    package let media: Media
  }

  package struct Day: Equatable, Sendable {
    /// Days since the start of 1970, by ``Media/wallClock``.
    package let number: Int
    package internal(set) var count: Int
  }

  /// The tiles that were asked for.
  package let tiles: [Tile]
  /// The days of the whole timeline that have tiles, newest first, if they were asked for.
  package let days: [Day]
}

extension Timeline: Packed {
  package init(from reader: inout ByteReader) throws {
    tiles = try reader.list {
      Tile(
        id: try $0.value(), title: try $0.value(), isFavorite: try $0.value(), media: try $0.value()
      )
    }
    days = try reader.list { Day(number: try $0.value(), count: try $0.value()) }
  }

  package func write(to writer: inout ByteWriter) {
    writer.list(tiles) { $0.values($1.id, $1.title, $1.isFavorite, $1.media) }
    writer.list(days) { $0.values($1.number, $1.count) }
  }
}
