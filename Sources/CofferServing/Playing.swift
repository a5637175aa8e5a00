import CofferExchange
import CofferHTTP
import CofferMedia
import CofferSystem

extension Playback {
  package var json: JSON {
    [
      "milliseconds": .int(milliseconds), "originalType": originalType.map(JSON.string) ?? .null,
      "copyType": copyType.map(JSON.string) ?? .null, "hasSound": .bool(hasSound),
      "isHighRange": .bool(isHighRange), "lead": .int(FilmSegment.lead),
    ]
  }
}

extension Arguments {
  /// A `track`, `from` one millisecond `to` another, which may be the `last`, and its `turn`.
  package var segment: FilmSegment {
    get throws {
      let name = try text("track")
      guard let track = FilmSegment.Track.allCases.first(where: { "\($0)" == name }) else {
        throw Self.misuse("track")
      }
      let (start, end, turn) = (try number("from"), try number("to"), try number("turn"))
      guard let segment = FilmSegment(track, from: start, to: end, isLast: has("last"), turn: turn)
      else {
        throw Self.misuse("segment")
      }
      return segment
    }
  }
}

extension Response {
  /// It is gathered first, so that a failure has its own status and a slow reader holds no lock.
  package init(segmentFrom read: ((ArraySlice<UInt8>) -> Void) throws -> Void) rethrows {
    var bytes: [UInt8] = []
    try read { bytes += $0 }
    self.init(type: "video/mp4", .bytes(bytes))
  }
}
