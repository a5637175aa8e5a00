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

  @Test func whatCannotBeDecodedIsStoredAllTheSame() throws {
    var vast = try Studio.photo(taken: "2021:04:11 15:47:53")
    let frame = try #require(vast.firstRange(of: [0xff, 0xc0, 0, 17, 8]))
    vast.overwrite(at: frame.upperBound, with: [0xf0, 0, 0xf0, 0])
    let files = [vast, [0xff, 0xd8, 0xff] + noise(500), try studio.film("mp4", "-map 1")]
    for (index, bytes) in files.enumerated() {
      let path = ItemPath("\(index).jpg")
      let said = try vault.notices { try $0.put(bytes, at: path) }
      #expect(said.contains("is stored, but has no thumbnail. It is damaged, too large"))
      #expect(try vault.bytes(of: path) == bytes && vault.item(at: path).media?.width == 0)
      #expect(failure { try vault.perform(GetPreview(of: path)) }?.kind == .failed)
    }
    #expect(try vault.item(at: "0.jpg").media?.taken?.description == "2021-04-11T15:47:53")
    #expect(try vault.tiles().count == 3)
    #expect(try vault.perform(MakeThumbnails(again: false)).failures.isEmpty)
    #expect(try vault.perform(MakeThumbnails(again: true)).failures.count == 3)
  }

  @Test func markupIsNoPicture() throws {
    let markup = Array("<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'/>".utf8)
    for path in ["a.svg", "b.png"] as [ItemPath] { try vault.put(markup, at: path) }
    #expect(try vault.perform(MakeThumbnails(again: true)).done == 0 && vault.tiles() == ["b.png"])
    #expect(try vault.item(at: "b.png").media?.facts.canBeShown == false)
  }

  @Test func noMutationCrashesAWorker() throws {
    var random = SeededGenerator(seed: 1)
    let worker = MediaWorker(try vault.store.environment.workerSettings, until: .never)
    let photo = try Studio.photo(taken: "2021:04:11 15:47:53", pairing: "A1B2-C3D4")
    for original in try [photo, studio.picture("png")] {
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
