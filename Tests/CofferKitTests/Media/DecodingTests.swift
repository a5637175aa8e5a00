import CofferKitTestSupport
import CofferMedia
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferKit

/// The real workers, on files of our own.
struct DecodingTests {
  let vault: Vault
  let studio: Studio

  init() throws { (vault, studio) = (try TestDevice().create(), try Studio()) }

  @Test(arguments: zip(1...8, ["RGBW", "GRWB", "WBGR", "BWRG", "RBGW", "BRWG", "WGBR", "GWRB"]))
  func everyOrientationIsUpright(orientation: Int, quarters: String) throws {
    let photo = try Studio.photo(orientation: orientation)
    let media = try vault.media(photo)
    #expect([media.width, media.height] == (orientation < 5 ? [64, 32] : [32, 64]))
    #expect(try studio.quarters(of: vault.thumbnail()) == quarters)
    #expect(try vault.bytes(of: "file") == photo && vault.previewBytes() == photo)
  }

  @Test(arguments: ["png", "gif", "webp", "avif", "heic"])
  func theTypeComesFromTheBytes(type: String) throws {
    let media = try vault.media(studio.picture(type, by: "zoom", "10 10"), at: "a.txt")
    #expect((media.mimeType, media.width, media.height) == ("image/\(type)", 640, 320))
    #expect(try studio.quarters(of: vault.thumbnail("a.txt")) == "RGBW")
    #expect(try studio.streams(of: vault.thumbnail("a.txt")) == "mjpeg,480,240")
    #expect(media.facts.suitsBrowsers != (type == "heic") && media.taken == nil)
    #expect(
      try vault.perform(GetPreview(of: "a.txt")).mimeType
        == "image/\(type == "heic" ? "jpeg" : type)")
  }

  @Test func whatIsTransparentIsWhiteAndDeepColourIsKept() throws {
    try vault.media(studio.picture("png", by: "bandjoin_const", "0"))
    #expect(try studio.quarters(of: vault.thumbnail()) == "WWWW")
    try vault.media(studio.picture("png[bitdepth=16]", by: "colourspace", "rgb16"))
    #expect(try studio.quarters(of: vault.thumbnail()) == "RGBW")
  }

  @Test(
    arguments: [
      ("2021:04:11 15:47:53", nil, "2021-04-11T15:47:53"),
      ("2021:04:11 15:47:53", "-05:00", "2021-04-11T15:47:53-05:00"),
      ("1965:01:02 03:04:05", "+05:45", "1965-01-02T03:04:05+05:45"),
      ("2021:04:11 15:47:53", "   :  ", "2021-04-11T15:47:53"),
      ("0000:00:00 00:00:00", nil, nil), ("2021:02:30 00:00:00", nil, nil), ("yesterday", nil, nil),
    ] as [(String, String?, String?)])
  func captureDates(taken: String, offset: String?, expected: String?) throws {
    #expect(
      try vault.media(Studio.photo(taken: taken, offset: offset)).taken?.description == expected)
  }

  /// It is large enough to be decoded at half its size.
  @Test func aWideGamutPhotoKeepsItsProfile() throws {
    let make = "vips zoom card.ppm a.v 16 16; vips icc_transform a.v a.jpg p3 --input-profile srgb"
    let photo = try studio.run(make + "; cat a.jpg", on: nil)
    try vault.media(photo)
    let profile = { try studio.run("vipsheader -f icc-profile-data in", on: $0) }
    #expect(try profile(vault.thumbnail()) == profile(photo))
    #expect(try studio.streams(of: vault.thumbnail()) == "mjpeg,480,240")
    let pixels = try zip(
      studio.pixels(of: vault.thumbnail(), side: 2), studio.pixels(of: photo, side: 2))
    #expect(pixels.allSatisfy { abs(Int($0) - Int($1)) < 8 })
  }

  @Test func aThumbnailHasNoMetadata() throws {
    try vault.media(Studio.photo(taken: "2021:04:11 15:47:53"))
    #expect(try vault.thumbnail()?.includes(Array("2021".utf8)) == false)
  }

  @Test(arguments: [
    ("mp4", "", "video/mp4", false), ("mov", "", "video/quicktime", false),
    ("webm", "", "video/webm", false), ("webm", "-live 1", "video/webm", false),
    ("mkv", "", "video/x-matroska", true), ("mp4", "-c:v libx265", "video/mp4", true),
    ("mov", "-c:a pcm_s16le", "video/quicktime", true),
    ("mp4", "-pix_fmt yuv444p", "video/mp4", true),
  ])
  func filmsAreConvertedOnlyIfBrowsersNeedIt(
    type: String, options: String, mimeType: String, isConverted: Bool
  ) throws {
    let film = try studio.film(type, options)
    let media = try vault.media(film)
    #expect((media.mimeType, media.width, media.height) == (mimeType, 64, 32))
    #expect(
      (400...600).contains(media.milliseconds ?? 0) && media.facts.suitsBrowsers != isConverted)
    #expect(try studio.quarters(of: vault.thumbnail()) == "RGBW")
    let shown = try vault.previewBytes()
    let preview = Preview(mimeType: type == "webm" ? mimeType : "video/mp4", size: shown.count)
    #expect(try vault.perform(GetPreview(of: "file")) == preview)
    #expect(try isConverted ? studio.streams(of: shown) == "h264,64,32 aac" : shown == film)
  }

  @Test(arguments: [90, 180, 270])
  func aTurnedFilmIsShownAsPlayersShowIt(degrees: Int) throws {
    let film = try studio.film("mov", "-c:v mpeg4 -an", turn: degrees)
    let (media, expected) = (try vault.media(film), try studio.quarters(of: film))
    #expect(expected != "RGBW" && media.width == (degrees == 180 ? 64 : 32))
    #expect(try studio.quarters(of: vault.thumbnail()) == expected)
    #expect(try studio.quarters(of: vault.previewBytes()) == expected)
  }

  @Test func widePixelsAndHighDynamicRange() throws {
    let hlg =
      "scale=out_color_matrix=bt2020,format=yuv420p10le,"
      + "setparams=color_trc=arib-std-b67:color_primaries=bt2020:colorspace=bt2020nc"
    let film = try studio.film("mov", "-c:v libx265 -pix_fmt yuv420p10le -vf setsar=2,\(hlg)")
    #expect(try vault.media(film).width == 128)
    #expect(try studio.quarters(of: vault.thumbnail()) == "RGBW")
    #expect(try studio.streams(of: vault.previewBytes()) == "h264,128,32 aac")
    let tags = try studio.run(
      "ffprobe -v error -select_streams v -of default=nw=1:nk=1 "
        + "-show_entries stream=color_space,color_transfer,color_primaries in",
      on: vault.previewBytes())
    #expect(String(decoding: tags, as: UTF8.self) == "bt2020nc\narib-std-b67\nbt2020\n")
  }

  @Test(arguments: ["bt709", "smpte170m"], ["tv", "pc"])
  func aFilmKeepsItsColours(matrix: String, range: String) throws {
    // Pale colours, since a wrong range would leave pure ones as they are.
    let filters =
      "colorlevels=romin=0.1:gomin=0.1:bomin=0.1:romax=0.9:gomax=0.9:bomax=0.9,"
      + "scale=640:320:out_color_matrix=\(matrix):out_range=\(range),format=yuv420p,"
      + "setparams=colorspace=\(matrix):range=\(range)"
    try vault.media(studio.film("mkv", "-an -vf \(filters)"))
    let expected = [229, 26, 26, 26, 229, 26, 26, 26, 229, 229, 229, 229]
    for shown in try [vault.thumbnail(), vault.previewBytes()] {
      let pixels = try studio.pixels(of: shown, side: 6)
      let middles = [7, 10, 25, 28].flatMap { pixels[(3 * $0)...].prefix(3) }.map { Int($0) }
      #expect(zip(middles, expected).allSatisfy { abs($0 - $1) < 7 }, "\(middles)")
    }
  }

  /// By the numbers of H.273: reserved, YCgCo, constant luminance, ICtCp, and unknown with PQ.
  @Test(arguments: ["3", "8", "10", "14", "2:transfer_characteristics=16:colour_primaries=9"])
  func aFilmInARareColourSpaceIsShown(matrix: String) throws {
    try vault.media(studio.film("mkv", "-an -bsf:v h264_metadata=matrix_coefficients=\(matrix)"))
    #expect(try studio.quarters(of: vault.thumbnail()) == "RGBW")
    #expect(try studio.streams(of: vault.previewBytes()) == "h264,64,32")
  }

  /// Its index outgrows FFmpeg's buffer, and so is amended after it has been written.
  @Test func aFilmOfManyFramesIsConvertedWhole() throws {
    let film = try studio.film("mkv", "-an -c:v mpeg4 -vf scale=16:16,fps=1000 -t 4")
    #expect(try vault.media(film).milliseconds == 4000)
    let frames = try studio.run(
      "ffprobe -v error -count_packets -show_entries stream=nb_read_packets -of csv=p=0 in",
      on: vault.previewBytes())
    #expect(frames == Array("4000\n".utf8))
  }

  @Test func whatCannotBeDecodedIsStoredAllTheSame() throws {
    var vast = try Studio.photo()
    let frame = try #require(vast.firstRange(of: [0xff, 0xc0, 0, 17, 8]))
    vast.overwrite(at: frame.upperBound, with: [0xf0, 0, 0xf0, 0])
    let files = [vast, [0xff, 0xd8, 0xff] + noise(500), try studio.film("mp4", "-map 1")]
    for (index, bytes) in files.enumerated() {
      let path = ItemPath("\(index).jpg")
      let said = try vault.notices { try $0.put(bytes, at: path) }
      #expect(said.contains("is stored, but has no thumbnail. It is damaged, too large"))
      #expect(try vault.bytes(of: path) == bytes && vault.item(at: path).media == nil)
      #expect(failure { try vault.perform(GetPreview(of: path)) }?.kind == .invalid)
    }
    #expect(try vault.perform(MakeThumbnails(again: false)).failures.isEmpty)
    #expect(try vault.perform(MakeThumbnails(again: true)).failures.count == 3)
  }

  @Test func markupIsNoPicture() throws {
    try vault.put(Array("<svg xmlns='http://www.w3.org/2000/svg'/>".utf8), at: "a.png")
    #expect(try vault.perform(MakeThumbnails(again: true)).done == 0 && vault.tiles().isEmpty)
  }

  @Test func noMutationCrashesAWorker() throws {
    var random = SeededGenerator(seed: 1)
    let worker = MediaWorker(try vault.store.environment.workerSettings, until: .never)
    let photo = try Studio.photo(taken: "2021:04:11 15:47:53", pairing: "A1B2-C3D4")
    for original in try [photo, studio.picture("png"), studio.film("mov"), studio.film("webm")] {
      let format = try #require(MediaFormat(startingWith: original[...]))
      for _ in 0..<60 {
        var bytes = original
        for _ in 0..<6 { bytes[.random(in: bytes.indices, using: &random)] = random.bytes(1)[0] }
        do {
          _ = try worker.examine(as: format.kind, size: bytes.count) { try $1(bytes[$0]) }
        } catch {
          #expect(error as? MediaWorker.Failure == .refused)
        }
      }
    }
  }
}
