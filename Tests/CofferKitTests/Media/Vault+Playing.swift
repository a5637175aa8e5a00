import CofferMedia
import CofferSystem
import Testing

@testable import CofferKit

extension Vault {
  /// Stores a film under a name that says nothing, catches up, and gives what was found in it.
  @discardableResult
  func film(_ bytes: [UInt8]) throws -> Media {
    try put(bytes, at: "file", replacing: true)
    _ = try perform(MakeThumbnails(again: false))
    return try #require(try item(at: "file").media)
  }

  func playback(_ path: ItemPath = "file") throws -> Playback { try perform(GetPlayback(of: path)) }

  /// One track, made in segments and joined under the header of the first.
  ///
  /// - Parameter cuts: The milliseconds at which one ends and the next begins.
  func track(
    _ track: FilmSegment.Track, of path: ItemPath = "file", cutAt cuts: [Int] = [], turn: Int = 0
  ) throws -> [UInt8] {
    let length = try playback(path).milliseconds
    var joined: [UInt8] = []
    for (start, end) in zip([0] + cuts, cuts + [length]) {
      let bytes = try segment(track, of: path, start..<end, isLast: end == length, turn: turn)
      let fragment = bytes.firstRange(of: "moof".utf8).map { $0.lowerBound - 4 }
      joined += bytes.dropFirst(joined.isEmpty ? 0 : fragment ?? 0)
    }
    return joined
  }

  func segment(
    _ track: FilmSegment.Track, of path: ItemPath = "file", _ range: Range<Int>,
    isLast: Bool = false, turn: Int = 0
  ) throws -> [UInt8] {
    let segment = try #require(
      FilmSegment(track, from: range.lowerBound, to: range.upperBound, isLast: isLast, turn: turn))
    var bytes: [UInt8] = []
    try perform(ReadSegment(segment, of: path, player: 0)) { bytes += $0 }
    return bytes
  }
}
