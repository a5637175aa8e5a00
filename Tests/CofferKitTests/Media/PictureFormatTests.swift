import CofferKitTestSupport
import CofferMedia
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferKit

/// The real picture worker, on formats and colours that browsers leave to it.
struct PictureFormatTests {
  let vault: Vault
  let studio: Studio

  init() throws { (vault, studio) = (try TestDevice().create(), try Studio()) }

  private func worker() throws -> MediaWorker {
    MediaWorker(try vault.store.environment.workerSettings, until: .never)
  }

  /// A DNG of the card without a preview, which LibRaw has to develop.
  private static let makeRaw =
    "vips colourspace card.ppm a.tif rgb16; exiftool -q -m -DNGVersion=1.4.0.0 -Make=Acme "
    + "-Model=One -PhotometricInterpretation#=34892 -Orientation#=6 a.tif; cat a.tif"

  @Test(arguments: [
    ("vips copy card.ppm a.tif; cat a.tif", MediaFormat.tiff, "RGBW"),
    ("vips colourspace card.ppm 'a.tif[bigtiff,tile]' lab; cat a.tif", .tiff, "RGBW"),
    ("ffmpeg -v error -i card.ppm -pix_fmt yuv420p a.tif; cat a.tif", .tiff, "RGBW"),
    ("ffmpeg -v error -i card.ppm a.bmp; cat a.bmp", .bmp, "RGBW"),
    ("ffmpeg -v error -i card.ppm -pix_fmt pal8 a.bmp; cat a.bmp", .bmp, "RGBW"),
    ("vips copy card.ppm a.jxl; cat a.jxl", .jpegXL, "RGBW"),
    ("vips copy card.ppm a.jp2; cat a.jp2", .otherPicture, "RGBW"),
    (makeRaw, .raw, "BRWG"),
  ])
  func itIsShownAsAJPEG(make: String, format: MediaFormat, quarters: String) throws {
    let media = try vault.media(studio.run(make, on: nil), at: "a.tif")
    #expect(media.facts.format == format)
    #expect([media.width, media.height] == (format == .raw ? [32, 64] : [64, 32]))
    #expect(try studio.quarters(of: vault.thumbnail("a.tif")) == quarters)
    let preview = try vault.previewBytes("a.tif")
    #expect(try studio.streams(of: preview) == "mjpeg,\(media.width),\(media.height)")
    #expect(try studio.quarters(of: preview) == quarters)
  }

  /// LibRaw takes it for a sensor's values.
  @Test func aScannersDeepGreyTIFFIsNotRaw() throws {
    let make = "vips colourspace card.ppm a.tif grey16; exiftool -q -Make=Nikon a.tif; cat a.tif"
    #expect(try vault.media(studio.run(make, on: nil)).facts.format == .tiff)
  }

  /// Fujifilm's header and a preview, with nothing of the sensor.
  @Test func aRawFileThatCannotBeDevelopedShowsItsPreview() throws {
    let preview = try Studio.photo(orientation: 3, taken: "2021:04:11 15:47:53")
    var raw = Array("FUJIFILMCCD-RAW ".utf8) + [UInt8](repeating: 0, count: 132)
    raw.overwrite(at: 84, with: (fourBytes(raw.count) + fourBytes(preview.count))[...])
    let media = try vault.media(raw + preview, at: "a.raf")
    #expect(media.facts.format == .raw && media.taken?.description == "2021-04-11T15:47:53")
    #expect(try studio.quarters(of: vault.thumbnail("a.raf")) == "WBGR")
    #expect(try studio.quarters(of: vault.previewBytes("a.raf")) == "WBGR")
  }

  @Test(arguments: [
    "", "BMW drivers' club, minutes of the meeting", "%PDF-1.4\n", "P6 64 32 255\n",
    "<svg xmlns='http://www.w3.org/2000/svg'/>", "\0\0\0\u{14}ftypisom\0\0\0\0isom",
  ])
  func anotherFileIsToldByItsFirstBytes(head: String) throws {
    let bytes = Array(head.utf8) + [UInt8](repeating: 32, count: head.isEmpty ? 0 : 1 << 20)
    var fetched = 0
    let found = try worker().examine(as: .picture, size: bytes.count) { range, sink in
      fetched += range.count
      try sink(bytes[range])
    }
    #expect(found == nil && fetched <= 256)
  }

  @Test func aFileOverTheLimitKeepsItsDate() throws {
    let start = try Studio.photo(taken: "2021:04:11 15:47:53") + noise(4 << 20)
    let found = try worker().examine(as: .picture, size: (512 << 20) + 1) { range, sink in
      for offset in stride(from: range.lowerBound, to: range.upperBound, by: 1 << 20) {
        try sink(start[offset..<range.upperBound].prefix(1 << 20))
      }
    }
    #expect(found?.facts.dating?.time.description == "2021-04-11T15:47:53")
    #expect(found?.facts.canBeShown == false && found?.thumbnail == nil)
  }

  @Test func aJPEGOfAChosenSize() throws {
    let png = try studio.picture("png")
    for (side, expected) in [(16, "mjpeg,16,8"), (1000, "mjpeg,64,32")] {
      let jpeg = try worker().jpeg(side: side, size: png.count) { try $1(png[$0]) }
      #expect(try studio.streams(of: jpeg) == expected)
    }
  }

  /// The transfers are PQ and HLG. What is expected is what Chromium 156 shows.
  @Test(arguments: [
    (16, [96, 96, 96], [70, 70, 70]), (16, [160, 160, 160], [213, 213, 213]),
    (16, [144, 115, 101], [207, 90, 71]), (18, [192, 192, 192], [189, 189, 189]),
    (18, [208, 166, 146], [238, 132, 115]),
  ])
  func highRangeIsMappedAsInABrowser(transfer: Int, signal: [Int], expected: [Int]) throws {
    let levels = signal.map { String($0) }.joined(separator: " ")
    let script = """
      vips linear card.ppm a.v '0 0 0' '\(levels)' --uchar; vips copy a.v a.png
      python3 -c '
      import sys, zlib
      png, chunk = open("a.png", "rb").read(), b"cICP" + bytes([9, \(transfer), 0, 1])
      chunk = bytes([0, 0, 0, 4]) + chunk + zlib.crc32(chunk).to_bytes(4, "big")
      sys.stdout.buffer.write(png[:33] + chunk + png[33:])'
      """
    let png = try studio.run(script, on: nil)
    let avif = try studio.run(
      "ffmpeg -v error -i a.png -vf scale=out_color_matrix=bt2020:out_range=pc,format=yuv444p10le,"
        + "setparams=color_primaries=9:color_trc=\(transfer):colorspace=9:range=pc -crf 0 "
        + "-color_primaries 9 -color_trc \(transfer) -colorspace 9 -color_range pc a.avif; cat a.avif",
      on: nil)
    for picture in [png, avif] {
      try vault.media(picture)
      let converted = try worker().jpeg(side: 64, size: picture.count) { try $1(picture[$0]) }
      for shown in try [vault.thumbnail(), converted] {
        let pixel = try studio.pixels(of: shown, side: 1).map { Int($0) }
        #expect(zip(pixel, expected).allSatisfy { abs($0 - $1) < 6 }, "\(pixel)")
      }
    }
  }

  /// Google appends the film, Samsung puts its own records around it, and a HEIC has a box for it.
  @Test func theFilmOfAMotionPhotoIsFound() throws {
    let (film, jpeg, heic) = (
      try studio.film("mp4"), try Studio.photo(), try studio.picture("heic")
    )
    let cases: [(before: [UInt8], after: [UInt8])] = [
      (jpeg, []), (jpeg + Array("ftyp MotionPhoto_Data".utf8), Array("SEFH\0\0\0\0SEFT".utf8)),
      (heic + fourBytes(film.count + 8) + Array("mpvd".utf8), fourBytes(8) + Array("sefd".utf8)),
    ]
    for (before, after) in cases {
      let motion = try vault.media(before + film + after).facts.motion
      #expect(motion == before.count..<before.count + film.count)
    }
    for still in [jpeg, heic, jpeg + film.dropLast(100)] {
      #expect(try vault.media(still).facts.motion == nil)
    }
  }

  @Test func likenessSurvivesScalingAndTellsPicturesApart() throws {
    func likeness(seed: Int, _ make: String) throws -> UInt64? {
      let scene = "vips perlin a.v 900 600 --uchar --cell-size 150 --seed \(seed); "
      return try vault.media(studio.run(scene + make, on: nil)).facts.likeness
    }
    let plain = "vips copy a.v a.png; cat a.png"
    let original = try #require(try likeness(seed: 1, plain))
    let copies = [
      "vips thumbnail a.v 'a.jpg[Q=40]' 300; cat a.jpg",
      "vips rot a.v b.jpg d270; exiftool -q -Orientation#=6 b.jpg; cat b.jpg",
    ]
    for make in copies {
      #expect(try (#require(try likeness(seed: 1, make)) ^ original).nonzeroBitCount <= 3)
    }
    #expect(try (#require(try likeness(seed: 2, plain)) ^ original).nonzeroBitCount > 16)
    #expect(try likeness(seed: 1, "vips linear a.v a.png 0 90; cat a.png") == nil)
  }
}

private func fourBytes(_ number: Int) -> [UInt8] {
  [24, 16, 8, 0].map { UInt8(truncatingIfNeeded: number >> $0) }
}
