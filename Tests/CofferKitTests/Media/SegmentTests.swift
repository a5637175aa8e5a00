import CofferKitTestSupport
import CofferMedia
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferKit

/// Segments are made each by itself, and must join as if they had been made at once.
struct SegmentTests {
  /// Nine seconds that grow brighter by a level in every frame, of which a second has 25.
  private static let clock = "-t 9 -r 25 -vf fps=25,format=yuv420p,geq=lum=N+16:cb=128:cr=128"
  private static let cuts = [1000, 3000, 6500]

  let vault: Vault
  let studio: Studio

  init() throws { (vault, studio) = (try TestDevice().create(), try Studio()) }

  /// The second at which each frame is shown, and the one of which its brightness tells.
  private func frames(of track: [UInt8]) throws -> [(shown: Double, made: Double)] {
    let lines = try studio.run(
      "ffprobe -v error -f lavfi movie=in,signalstats -of default=nw=1:nk=1 "
        + "-show_entries frame=pts_time:frame_tags=lavfi.signalstats.YAVG", on: track)
    let numbers = String(decoding: lines, as: UTF8.self).split(separator: "\n").compactMap {
      Double($0)
    }
    return stride(from: 1, to: numbers.count, by: 2).map {
      (numbers[$0 - 1] - Double(FilmSegment.lead), (numbers[$0] - 16) / 25)
    }
  }

  @Test(arguments: [
    ("mov", "-c:v libx265 -g 40"), ("mkv", "-g 70 -c:a aac"), ("m2ts", "-c:v libx264 -g 70"),
    ("mpg", "-q:v 1 -bf 2"), ("avi", "-q:v 1 -c:a pcm_s16le"),
  ])
  func theyJoinWithNoGapAndNoClick(type: String, options: String) throws {
    try vault.film(studio.film(type, "\(Self.clock) \(options)"))
    let converted = try frames(of: vault.track(.pictures, cutAt: Self.cuts))
    #expect((224...229).contains(converted.count) && converted.first?.shown == 0)
    #expect(converted.allSatisfy { abs($0.shown - $0.made) < 0.15 })
    #expect(zip(converted, converted.dropFirst()).allSatisfy { $1.shown - $0.shown < 0.085 })
    if ["mov", "mkv"].contains(type) {
      let copied = try frames(of: vault.track(.copiedPictures, cutAt: Self.cuts))
      #expect(copied.count == 225 && copied.allSatisfy { abs($0.shown - $0.made) < 0.15 })
    }

    // A tone of 440 Hz goes on as its last two samples foretell, unless there is a click.
    let tone = try studio.samples(of: vault.track(.sound, cutAt: Self.cuts))
    try #require((428_000...440_000).contains(tone.count))
    for cut in Self.cuts {
      let near = 48 * cut - 2048..<48 * cut + 2048
      let surprises = near.map { (index: Int) -> Double in
        let foretold: Double = 1.99668 * tone[index] - tone[index - 1]
        return abs(tone[index + 1] - foretold)
      }
      #expect(surprises.allSatisfy { $0 < 0.002 })
      let peaks = stride(from: near.lowerBound, to: near.upperBound, by: 110).map {
        tone[$0..<$0 + 110].max() ?? 0
      }
      #expect(peaks.min() ?? 0 > 0.85 * (peaks.max() ?? 1))
    }
  }

  /// A player waits at a gap in either track.
  @Test func aTrackThatEndsEarlyIsFilled() throws {
    try vault.film(studio.film("mkv", "-t 9 -af atrim=end=1"))
    let silence = try studio.samples(of: vault.segment(.sound, 7000..<8000))
    #expect(silence.count > 46_000 && silence.allSatisfy { abs($0) < 0.001 })
    try vault.film(studio.film("mkv", "-t 9 -vf trim=end=1"))
    let held = try vault.segment(.pictures, 7000..<8000)
    #expect(try frames(of: held).map(\.shown) == [7] && studio.quarters(of: held) == "RGBW")
  }

  @Test(arguments: ["mp4", "ts"]) func aSeekReadsOnlyWhatIsNear(type: String) throws {
    let film = try studio.film(
      type, "-t 200 -an -c:v mpeg4 -q:v 1 -vf scale=128:128,noise=alls=99:allf=t")
    let worker = MediaWorker(try vault.store.environment.workerSettings, until: .never)
    let segment = try #require(FilmSegment(.pictures, from: 100_000, to: 101_000, isLast: false))
    var (read, made) = (0, [UInt8]())
    try worker.make(segment, size: film.count) { range, sink in
      read += range.count
      try sink(film[range])
    } to: {
      made += $0
    }
    #expect(try frames(of: made).count == 10 && read < film.count / 4, "\(read) of \(film.count)")
  }
}

extension Studio {
  /// The sound's left channel.
  func samples(of bytes: [UInt8]) throws -> [Double] {
    let raw = try run("ffmpeg -v error -i in -af 'pan=mono|c0=c0' -f s16le -", on: bytes)
    return stride(from: 1, to: raw.count, by: 2).map {
      Double(Int(Int8(bitPattern: raw[$0])) * 256 + Int(raw[$0 - 1])) / 32768
    }
  }
}
