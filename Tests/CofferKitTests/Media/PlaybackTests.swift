import CofferKitTestSupport
import CofferMedia
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferKit

/// What the real worker offers a browser, and how its pictures look.
struct PlaybackTests {
  let vault: Vault
  let studio: Studio

  init() throws { (vault, studio) = (try TestDevice().create(), try Studio()) }

  @Test(
    arguments: [
      ("mp4", "", "avc1.64000a, mp4a.40.2", "avc1.64000a"),
      ("mov", "-c:v libx265 -an", "hvc1.1.6.L30.B0", "hvc1.1.6.L30.B0"),
      ("webm", "", "vp09.00.10.08, opus", "vp09.00.10.08"),
      ("mkv", "", nil, "avc1.64000a"), ("mov", "-c:a pcm_s16le", nil, "avc1.64000a"),
      ("mp4", "-pix_fmt yuv444p", nil, nil), ("mp4", "-flags +ildct", nil, nil),
      ("avi", "-c:v libx264", nil, nil), ("mkv", "-t 14 -g 999", nil, nil),
    ] as [(String, String, String?, String?)])
  func aBrowserIsToldTheExactCodecs(
    type: String, options: String, original: String?, copy: String?
  ) throws {
    let film = try studio.film(type, options)
    try vault.film(film)
    let playback = try vault.playback()
    let container = type == "webm" ? type : "mp4"
    #expect(playback.originalType == original.map { "video/\(container); codecs=\"\($0)\"" })
    #expect(playback.copyType == copy.map { "video/mp4; codecs=\"\($0)\"" })
    #expect(playback.hasSound != options.contains("-an"))
    #expect(try vault.previewBytes() == film)
  }

  /// An iPhone's spatial sound is such a track.
  @Test func soundComesFromTheTrackThatCanBeDecoded() throws {
    var film = try studio.film("mov", "-map 0 -map 1 -map 1 -c:a:0 pcm_s16le -c:a:1 aac")
    let name = try #require(film.firstRange(of: "sowt".utf8))
    film.overwrite(at: name.lowerBound, with: Array("what".utf8)[...])
    try vault.film(film)
    #expect(try vault.playback().originalType == nil)
    #expect(try studio.samples(of: vault.track(.sound)).max() ?? 0 > 0.05)
  }

  @Test(arguments: [
    (90, 0, "GWRB"), (180, 0, "WBGR"), (270, 0, "BRWG"), (0, 90, "BRWG"), (90, 270, "WBGR"),
  ])
  func aTurnedFilmIsShownAsPlayersShowIt(stated: Int, turn: Int, expected: String) throws {
    let film = try studio.film("mov", "-an", turn: stated)
    #expect(try vault.film(film).width == (stated % 180 == 0 ? 64 : 32))
    #expect(try studio.quarters(of: vault.thumbnail()) == studio.quarters(of: film))
    for track in [FilmSegment.Track.pictures, .copiedPictures] {
      #expect(try studio.quarters(of: vault.track(track, turn: turn)) == expected)
    }
  }

  @Test func widePixelsBecomeSquare() throws {
    #expect(try vault.film(studio.film("mov", "-vf setsar=2")).width == 128)
    #expect(try studio.streams(of: vault.track(.pictures)) == "h264,128,32")
  }

  /// White is at 203 nits. Shown as it is stored, it would be a grey of 148 in PQ and 191 in HLG.
  @Test(arguments: ["arib-std-b67", "smpte2084"])
  func highDynamicRangeIsMapped(transfer: String) throws {
    let filters =
      "format=gbrp,zscale=tin=bt709:pin=bt709:t=\(transfer):p=bt2020:m=bt2020nc:r=tv:npl=203,"
      + "format=yuv420p10le"
    try vault.film(studio.film("mov", "-c:v libx265 -pix_fmt yuv420p10le -vf \(filters)"))
    let converted = try vault.track(.pictures)
    #expect(try vault.playback().isHighRange)
    for shown in try [vault.thumbnail(), converted] {
      let pixels = try studio.pixels(of: shown, side: 6)
      let (red, white) = (Array(pixels[21..<24]), pixels[84..<87])
      #expect(red[0] > 215 && red[1] < 40 && white.allSatisfy { $0 > 215 }, "\(red) \(white)")
    }
    let tags = try studio.run(
      "ffprobe -v error -of csv=p=0 -show_entries stream=color_transfer,color_primaries in",
      on: converted)
    #expect(tags == Array("bt709,bt709\n".utf8))
  }

  /// One field is black and the other white.
  @Test func interlacingLeavesNoStripes() throws {
    let stripes = "format=yuv420p,geq=lum=16+219*mod\\(Y\\\\,2\\):cb=128:cr=128,setfield=tff"
    try vault.film(studio.film("ts", "-c:v libx264 -qp 5 -flags +ildct+ilme -vf \(stripes)"))
    for shown in try [vault.thumbnail(), vault.track(.pictures)] {
      let column = try studio.run(
        "ffmpeg -v error -i in -frames:v 1 -vf format=gray,crop=1:8 -f rawvideo -", on: shown)
      #expect(column.count == 8 && (column.max() ?? 255) - (column.min() ?? 0) < 40, "\(column)")
    }
  }

  @Test func aFilmMayChangeItsSize() throws {
    let parts = try ["64:32", "256:128"].map { try studio.film("h264", "-vf scale=\($0)") }
    try vault.film(parts[0] + parts[1])
    let last = try studio.run(
      #"ffmpeg -v error -i in -vf 'select=eq(n\,9)' -vsync 0 -f image2pipe -c:v png -"#,
      on: vault.track(.pictures))
    #expect(try studio.quarters(of: last) == "RGBW")
  }

  @Test(arguments: ["bt709", "smpte170m"], ["tv", "pc"])
  func aFilmKeepsItsColours(matrix: String, range: String) throws {
    // Pale colours, since a wrong range would leave pure ones as they are.
    let filters =
      "colorlevels=romin=0.1:gomin=0.1:bomin=0.1:romax=0.9:gomax=0.9:bomax=0.9,"
      + "scale=640:320:out_color_matrix=\(matrix):out_range=\(range),format=yuv420p,"
      + "setparams=colorspace=\(matrix):range=\(range)"
    try vault.film(studio.film("mkv", "-an -vf \(filters)"))
    let expected = [229, 26, 26, 26, 229, 26, 26, 26, 229, 229, 229, 229]
    for shown in try [vault.thumbnail(), vault.track(.pictures)] {
      let pixels = try studio.pixels(of: shown, side: 6)
      let middles = [7, 10, 25, 28].flatMap { pixels[(3 * $0)...].prefix(3) }.map { Int($0) }
      #expect(zip(middles, expected).allSatisfy { abs($0 - $1) < 7 }, "\(middles)")
    }
  }

  /// By the numbers of H.273: reserved, YCgCo, constant luminance, ICtCp, and unknown with PQ.
  @Test(arguments: ["3", "8", "10", "14", "2:transfer_characteristics=16"])
  func aFilmInARareColourSpaceIsShown(matrix: String) throws {
    try vault.film(studio.film("mkv", "-an -bsf:v h264_metadata=matrix_coefficients=\(matrix)"))
    #expect(try studio.quarters(of: vault.thumbnail()) == "RGBW")
    #expect(try studio.streams(of: vault.track(.pictures)) == "h264,64,32")
  }

  @Test func aMotionPhotoPlaysAndAStillDoesNot() throws {
    try vault.media(Studio.photo() + studio.film("mp4", "-vf hflip"))
    let playback = try vault.playback()
    #expect(playback.originalType == nil && playback.milliseconds == 500)
    #expect(try studio.quarters(of: vault.track(.copiedPictures)) == "GRWB")
    try vault.media(Studio.photo())
    #expect(failure { try vault.playback() }?.kind == .invalid)
  }

  @Test(.enabled(if: samplesAreExpected)) func anIPadsFilm() throws {
    let film = try sample("media/ipad-hevc-rotated.mov")
    let facts = try vault.film(film).facts
    #expect(facts.camera == "Apple iPad mini" && facts.position?.description == "52.5163,13.3777")
    let converted = try vault.track(.pictures)
    #expect(try studio.streams(of: converted) == "h264,720,1280")
    for shown in try [vault.thumbnail(), converted, vault.track(.copiedPictures)] {
      let pairs = try zip(studio.pixels(of: shown, side: 8), studio.pixels(of: film, side: 8))
      let differences: [Int] = pairs.map { abs(Int($0) - Int($1)) }
      let mean = differences.reduce(0, +) / differences.count
      #expect(mean < 8)
    }
  }
}
