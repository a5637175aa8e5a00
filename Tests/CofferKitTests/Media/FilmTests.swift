import CofferKitTestSupport
import CofferMedia
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferKit

/// What the real worker takes for a film, and what it reads from one.
struct FilmTests {
  let vault: Vault
  let studio: Studio

  init() throws { (vault, studio) = (try TestDevice().create(), try Studio()) }

  private func facts(of bytes: [UInt8]) throws -> MediaFacts? {
    try MediaWorker(vault.store.environment.workerSettings, until: .never)
      .examine(as: .film, size: bytes.count) { try $1(bytes[$0]) }?.facts
  }

  private func tagged(_ type: String, _ tags: String...) throws -> MediaFacts {
    let options = tags.map { "-metadata '\($0)'" }.joined(separator: " ")
    let anyTags = type == "mov" ? "-movflags use_metadata_tags " : ""
    return try #require(try facts(of: studio.film(type, "-an " + anyTags + options)))
  }

  @Test(arguments: [
    ("mp4", "", MediaFormat.mp4), ("mov", "-c:v qtrle -pix_fmt rgb24", .quickTime),
    ("webm", "-live 1", .webm), ("mkv", "", .matroska), ("avi", "-c:v mjpeg", .avi),
    ("m2ts", "-c:v libx264", .transportStream), ("mpg", "-r 25", .programStream),
    ("wmv", "", .asf), ("flv", "", .otherFilm), ("3gp", "-c:v mpeg4 -c:a aac", .mp4),
    ("ogv", "", .otherFilm), ("h264", "", .otherFilm),
  ])
  func theProbeSaysWhatAFileIs(type: String, options: String, format: MediaFormat) throws {
    let media = try vault.film(studio.film(type, options))
    #expect((media.facts.format, media.width, media.height) == (format, 64, 32))
    #expect((400...650).contains(media.milliseconds ?? 0))
    #expect(try studio.quarters(of: vault.thumbnail()) == "RGBW")
    #expect(try studio.quarters(of: vault.track(.pictures)) == "RGBW")
  }

  @Test func nothingElseIsTakenForAFilm() throws {
    let texts = [
      "", "Dear diary\n", "\u{1b}[31mred\u{1b}[0m\n", "1\n00:00:01,000 --> 00:00:02,000\nHello\n\n",
      "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\na.ts\n", "ffconcat version 1.0\nfile a.mp4\n",
    ].map { Array(String(repeating: $0, count: 99).utf8) }
    let cover = "-map 1 -map 0 -frames:v 1 -c:v png -pix_fmt rgb24 -disposition:v attached_pic"
    let sounds =
      try ["mp3", "m4a", "flac"].map { try studio.film($0, cover) }
      + ["mp4", "ogg", "wma", "ts", "webm", "wav"].map { try studio.film($0, "-map 1") }
    let stills = try ["jpg", "png", "gif", "tif", "heic", "avif"].map { try studio.picture($0) }
    for (index, bytes) in (texts + sounds + stills + [noise(300_000)]).enumerated() {
      #expect(try facts(of: bytes) == nil, "file \(index)")
    }
  }

  @Test func aFilmThatCannotBeDecodedKeepsItsFacts() throws {
    var film = try studio.film("mov", "-metadata creation_time=2003-06-29T17:17:17Z")
    while let name = film.firstRange(of: "avc1".utf8) {
      film.overwrite(at: name.lowerBound, with: Array("none".utf8)[...])
    }
    let media = try vault.film(film)
    #expect(!media.facts.canBeShown && media.taken?.description == "2003-06-29T17:17:17Z")
    #expect(failure { try vault.playback() }?.kind == .failed)
  }

  @Test func aPhonesTags() throws {
    let apple = try tagged(
      "mov", "creation_time=2024-02-02T08:09:57Z", "com.apple.quicktime.make=Apple",
      "com.apple.quicktime.model=iPhone X",
      "com.apple.quicktime.creationdate=2019-02-12T15:27:12+0800",
      "com.apple.quicktime.location.ISO6709=-33.8568+151.2153+034.000/")
    #expect(apple.dating?.time.description == "2019-02-12T15:27:12+08:00")
    #expect(apple.dating?.source == .camera && apple.camera == "Apple iPhone X")
    #expect(apple.position?.description == "-33.8568,151.2153")

    let android = try tagged("mp4", "creation_time=2025-01-01T03:31:00Z", "location=+48.5-002.25/")
    #expect(android.dating?.time.description == "2025-01-01T03:31:00Z")
    #expect(android.dating?.source == .container && android.position?.description == "48.5,-2.25")

    let samsung = try tagged(
      "mov", "creation_time=2025-01-01T03:31:00Z", "com.samsung.android.utc_offset=-0800")
    #expect(samsung.dating?.time.description == "2024-12-31T19:31:00-08:00")
  }

  @Test(
    arguments: [
      ("+4030.0-07415.0/", "40.5,-74.25"), ("+403036-0741536/", "40.51,-74.26"),
      ("+00.0000+000.0000/", nil), ("+91.0+010.0/", nil), ("at home", nil),
    ] as [(String, String?)])
  func positionsInMinutesAndSeconds(tag: String, expected: String?) throws {
    #expect(try tagged("mkv", "location=\(tag)").position?.description == expected)
  }

  @Test func aCamerasDateInAnAVI() throws {
    var film = try studio.film("avi")
    // The chunk takes the place of the start of the padding.
    let padding = try #require(film.firstRange(of: "JUNK".utf8)).lowerBound
    let size = Int(film[padding + 4]) + 256 * Int(film[padding + 5]) - 34
    var chunks = Array("IDIT\u{1a}\0\0\0SUN JUN 29 17:17:17 2003\n\0JUNK".utf8)
    chunks += [UInt8(size & 255), UInt8(size >> 8), 0, 0]
    film.overwrite(at: padding, with: chunks[...])
    let dating = try facts(of: film)?.dating
    #expect(dating?.time.description == "2003-06-29T17:17:17" && dating?.source == .camera)
  }

  @Test func aCamcordersDateInItsFrames() throws {
    let note = #"MDPM\003\030\002\040\021\007\031\024\025\060\105\340\001\010\001\001"#
    let filter = "h264_metadata=sei_user_data=17ee8c60f84d11d98cd60800200c9a66+$(printf '\(note)')"
    let film = try studio.film("m2ts", "-c:v libx264 -bsf:v \"\(filter)\"")
    let found = try #require(try facts(of: film))
    #expect(found.dating?.time.description == "2011-07-14T15:30:45")
    #expect(found.dating?.source == .camera && found.camera == "Sony")
  }

  @Test func noMutationCrashesTheWorker() throws {
    var random = SeededGenerator(seed: 1)
    let worker = MediaWorker(try vault.store.environment.workerSettings, until: .never)
    for original in try ["mov", "webm", "avi", "ts"].map({ try studio.film($0) }) {
      for round in 0..<24 {
        var bytes = original
        for _ in 0..<6 { bytes[.random(in: bytes.indices, using: &random)] = random.bytes(1)[0] }
        let source: MediaWorker.Source = { try $1(bytes[$0]) }
        let track = FilmSegment.Track.allCases[round % 3]
        let segment = try #require(FilmSegment(track, from: 100, to: 300, isLast: true))
        do {
          _ = try worker.examine(as: .film, size: bytes.count, from: source)
          _ = try worker.playback(lasting: 0, size: bytes.count, from: source)
          try worker.make(segment, size: bytes.count, from: source) { _ in }
        } catch {
          #expect(error as? MediaWorker.Failure == .refused)
        }
      }
    }
  }
}
