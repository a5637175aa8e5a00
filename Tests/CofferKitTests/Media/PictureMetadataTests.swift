import CofferKitTestSupport
import CofferMedia
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferKit

/// The real picture worker, on tags that exiftool has written.
struct PictureMetadataTests {
  let vault: Vault
  let studio: Studio

  init() throws { (vault, studio) = (try TestDevice().create(), try Studio()) }

  private func facts(_ type: String = "jpg", tags: String) throws -> MediaFacts {
    let make = "vips copy card.ppm 'a.\(type)[strip]'; exiftool -q -q -m \(tags) a.\(type)"
    return try vault.media(studio.run("\(make); cat a.\(type)", on: nil), at: "a.png").facts
  }

  private static let edited = "-IFD0:ModifyDate='2020:01:01 01:01:01'"

  @Test(
    arguments: [
      (
        "-ExifIFD:CreateDate='2011:02:03 04:05:06' -OffsetTimeDigitized=+09:00 "
          + "-XMP:DateTimeOriginal='2012:01:01 00:00:01'", "2011-02-03T04:05:06+09:00", .camera
      ),
      (
        "-ExifIFD:DateTimeOriginal#='0000:00:00 00:00:00' -XMP:DateTimeOriginal='2011:02:03 04:05:06'",
        "2011-02-03T04:05:06", .xmp
      ),
      ("-ExifIFD:DateTimeOriginal#='2011/ 2/ 3  4:05'", "2011-02-03T04:05:00", .camera),
      ("-XMP:CreateDate='2011:02:03 04:05-03:30' \(edited)", "2011-02-03T04:05:00-03:30", .xmp),
      ("-XMP-photoshop:DateCreated=2011:02:03 \(edited)", "2011-02-03T00:00:00", .xmp),
      (
        "-XMP-photoshop:DateCreated=2011:02:03 -XMP:CreateDate='2011:02:03 04:05:06'",
        "2011-02-03T04:05:06", .xmp
      ),
      (
        "-IPTC:DateCreated=2011:02:03 -IPTC:TimeCreated=04:05:06+02:00",
        "2011-02-03T04:05:06+02:00", .xmp
      ),
      ("-GPSDateStamp=2011:02:03 -GPSTimeStamp=04:05:06 \(edited)", "2011-02-03T04:05:06Z", .gps),
      (edited, "2020-01-01T01:01:01", .lastEdit),
    ] as [(String, String, Dating.Source)])
  func theMostTrustedDateCounts(tags: String, expected: String, source: Dating.Source) throws {
    let dating = try facts(tags: tags).dating
    #expect(dating?.time.description == expected && dating?.source == source)
  }

  @Test(arguments: [
    ("CreationTime#='Thu, 03 Feb 2011 04:05:06 +0200'", "2011-02-03T04:05:06+02:00"),
    ("CreationTime#='Thu 03 Feb 2011 04:05:06 PM CET'", "2011-02-03T16:05:06"),
    ("ModifyDate='2011:02:03 04:05:06'", "2011-02-03T04:05:06Z"),
  ])
  func aPNGHasDatesOfItsOwn(tag: String, expected: String) throws {
    #expect(try facts("png", tags: "-PNG:\(tag)").dating?.time.description == expected)
  }

  @Test(arguments: ["jpg", "png", "webp", "avif", "heic", "jxl", "tif"])
  func everyFormatHasEXIFAndXMP(type: String) throws {
    let found = try facts(
      type,
      tags: "-XMP:CreateDate='2011:02:03 04:05:06' -IFD0:Make=Apple -IFD0:Model='iPhone 11' "
        + "-GPS:GPSLatitude=33.5 -GPS:GPSLatitudeRef=S -GPS:GPSLongitude=7.25 -GPS:GPSLongitudeRef=W"
    )
    #expect(found.dating?.time.description == "2011-02-03T04:05:06")
    #expect(found.camera == "Apple iPhone 11" && found.position?.description == "-33.5,-7.25")
  }

  @Test func aPositionInXMPCountsWhereTheCameraHadNoFix() throws {
    let none = "-GPS:GPSLatitude=0 -GPS:GPSLongitude=0"
    #expect(try facts(tags: none).position == nil)
    let found = try facts(tags: "\(none) -XMP:GPSLatitude=-33.8568 -XMP:GPSLongitude=151.2153")
    #expect(found.position?.description == "-33.8568,151.2153")
  }

  @Test(arguments: [
    ("Canon", "Canon EOS 40D", "Canon EOS 40D"), ("NIKON CORPORATION", "NIKON D70", "NIKON D70"),
    ("OLYMPUS IMAGING CORP.  ", "E-P1  ", "OLYMPUS E-P1"),
    ("EASTMAN KODAK COMPANY", "KODAK DX4900", "KODAK DX4900"),
  ])
  func aCamerasMakerIsNamedOnce(maker: String, model: String, expected: String) throws {
    #expect(try facts(tags: "-Make='\(maker)' -Model='\(model)'").camera == expected)
  }
}
