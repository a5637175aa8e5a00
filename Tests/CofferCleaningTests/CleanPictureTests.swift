import CofferCleaning
import Testing

/// Files put together by hand, with a secret in each place where no tool will write one.
struct CleanPictureTests {
  private static let secret = Array("SECRET".utf8)
  private static let scan: [UInt8] = segment(0xda, [1, 2]) + [9, 0xff, 0, 9, 0xff, 0xd0, 9]

  private static func number(_ value: Int, _ size: Int) -> [UInt8] {
    (0..<size).reversed().map { UInt8(truncatingIfNeeded: value >> (8 * $0)) }
  }

  private static func segment(_ marker: UInt8, _ body: [UInt8]) -> [UInt8] {
    [0xff, marker] + number(body.count + 2, 2) + body
  }

  private static func jpeg(_ segments: [UInt8]...) -> [UInt8] {
    [0xff, 0xd8] + segments.flatMap(\.self) + scan + [0xff, 0xd9]
  }

  private static func words(_ values: Int...) -> [UInt8] { values.flatMap { number($0, 4) } }

  /// A TIFF structure with an orientation, a tag that nobody knows, and bytes that nothing points to.
  private static let exif: [UInt8] =
    Array("Exif\0\0MM\0*".utf8) + words(8) + [0, 2]
    + words(0x0112_0003, 1, 6 << 16, 0xeeee_0007, 6, 38, 0) + secret + secret

  /// A picture, and a second one that it lists.
  private static func pair(first: [UInt8], second: [UInt8]) -> [UInt8] {
    func whole(size: Int) -> [UInt8] {
      let list = words(
        0xb002_0007, 32, 26, 0, 0x30000, size, 0, 0, 0, second.count, max(0, size - 10), 0)
      return jpeg(segment(0xe2, Array("MPF\0MM\0*".utf8) + words(8) + [0, 1] + list), first)
    }
    return whole(size: whole(size: 0).count) + second
  }

  private func clean(_ file: [UInt8], taken: String? = nil) throws -> [UInt8] {
    try CleanPicture.copy(of: file[...], taken: taken)
  }

  @Test(arguments: Array(UInt8(0xe0)...0xef) + [0xfe])
  func aJPEGLosesSegmentsThatAreNotKnownAndWhatFollowsIt(marker: UInt8) throws {
    let file = Self.jpeg(Self.segment(marker, Self.secret)) + Self.secret
    #expect(try clean(file) == Self.jpeg())
  }

  @Test func exifKeepsTheOrientationAndNoStaleByte() throws {
    let kept =
      Array("Exif\0\0MM\0*".utf8) + Self.words(8) + [0, 1] + Self.words(0x0112_0003, 1, 6 << 16, 0)
    #expect(
      try clean(Self.jpeg(Self.segment(0xe1, Self.exif))) == Self.jpeg(Self.segment(0xe1, kept)))
  }

  @Test func aGainMapStaysWhereTheIndexSaysAndIsCleanedToo() throws {
    let xmp = """
      http://ns.adobe.com/xap/1.0/\0<a hdrgm:Version="1.0" exif:GPSLatitude="SECRET"><hdrgm:Gamma>
       <rdf:Seq> <rdf:li>1</rdf:li> <rdf:li>2.5</rdf:li> </rdf:Seq></hdrgm:Gamma></a>
      """
    let second = Self.jpeg(Self.segment(0xe1, Self.exif), Self.segment(0xe1, Array(xmp.utf8)))
    let file = Self.pair(first: Self.segment(0xfe, Self.secret), second: second) + Self.secret
    let copy = try clean(file, taken: "2020-01-31T10:00:00Z")
    let text = String(decoding: copy, as: UTF8.self)
    #expect(copy.firstRange(of: Self.secret) == nil)
    #expect(text.contains("hdrgm:Version='1.0'") && text.contains("2020:01:31 10:00:00"))
    #expect(text.contains("<rdf:Seq><rdf:li>1</rdf:li><rdf:li>2.5</rdf:li></rdf:Seq>"))
    #expect(copy.reversed().starts(with: try clean(second).reversed()))
    // The second picture is found again only if the new index is right.
    #expect(try clean(copy) == copy)
  }

  @Test func aDateThatWasElsewhereIsAddedBesideEXIF() throws {
    let copy = try clean(Self.jpeg(Self.segment(0xe1, Self.exif)), taken: "2020-01-31T10:00:00")
    #expect(
      String(decoding: copy, as: UTF8.self).contains("DateTimeOriginal='2020-01-31T10:00:00'"))
  }

  @Test func aTIFFWhosePagesLoopIsRefused() {
    let page = Self.words(0x0111_0004, 1, 8, 0x0117_0004, 1, 1, 8)
    #expect(throws: NotUnderstood.self) {
      try clean(Array("MM\0*".utf8) + Self.words(8) + [0, 2] + page)
    }
  }

  @Test func aMakersRawFormatIsRefused() throws {
    func file(interpretation: Int) -> [UInt8] {
      Array("MM\0*".utf8) + Self.words(8) + [0, 3]
        + Self.words(
          0x0106_0003, 1, interpretation << 16, 0x0111_0004, 1, 50, 0x0117_0004, 1, 4, 0, 7)
    }
    #expect(try clean(file(interpretation: 1)) == file(interpretation: 1))
    #expect(throws: NotUnderstood.self) { try clean(file(interpretation: 32803)) }
  }

  @Test func aFileThatIsCutShortNeverGivesTheSecretAway() {
    let file = Self.pair(
      first: Self.segment(0xe1, Self.exif), second: Self.jpeg(Self.segment(0xe1, Self.exif)))
    for count in file.indices {
      #expect((try? clean(Array(file[..<count])))?.firstRange(of: Self.secret) == nil)
    }
  }
}
