import CofferKitTestSupport
import CofferMedia
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferKit

struct TakeoutTests {
  static let year = "Takeout/Google Photos/Photos from 2012"
  static let noon = 1_342_267_200
  static let library = [
    "Photos from 2012/a.jpg":
      "2012-07-14T12:00:00Z | 46.5,-6.25 | Lake | favourite | Best | Trip: 2012",
    "Photos from 2012/a-edited.jpg": "2012-07-14T12:00:00Z | 46.5,-6.25 | Lake | favourite",
    "Photos from 2012/a(1).jpg": "2012-07-14T12:00:01Z | Trip: 2012",
    "Photos from 2012/bare.jpg": "", "Archive/old.jpg": "2012-07-14T12:00:02Z | archived",
    "Best/only.jpg": "2012-07-14T12:00:04Z | Best | Trip: 2012",
  ]

  let device = TestDevice()
  let vault: Vault
  var takeout = SampleTakeout()

  private static func photo(_ number: UInt8) throws -> [UInt8] { try Studio.photo() + [number] }

  init() throws {
    vault = try device.create()
    let (noon, photo) = (Self.noon, Self.photo)
    let lake = """
      "description": "Lake", "favorited": true, "geoData": {"latitude": 0.0, "longitude": 0.0},
      "geoDataExif": {"latitude": 46.5, "longitude": -6.25},
      """
    takeout.add("Photos from 2012/a.jpg", try photo(0), taken: noon, lake)
    takeout.add("Photos from 2012/a-edited.jpg", try photo(1))
    takeout.add("Photos from 2012/a(1).jpg", try photo(2))
    takeout.add(
      "Photos from 2012/a.jpg.suppl(1).json", SampleTakeout.sidecar("a.jpg", taken: noon + 1))
    takeout.add("Photos from 2012/bare.jpg", try photo(3))
    takeout.add("Photos from 2012/gone.jpg.json", SampleTakeout.sidecar("gone.jpg", taken: noon))
    takeout.add("Archive/old.jpg", try photo(4), taken: noon + 2, #""archived": true,"#)
    takeout.add("Bin/binned.jpg", try photo(5), taken: noon + 3, #""trashed": true,"#)
    takeout.add("Trip_ 2012/Metadaten.json", #"{"title": "Trip: 2012"}"#)
    // In this album the two namesakes have each other's names.
    takeout.add("Trip_ 2012/a.jpg", try photo(2), taken: noon + 1)
    takeout.add("Trip_ 2012/a(1).jpg", try photo(0))
    takeout.add("Trip_ 2012/a.jpg(1).json", SampleTakeout.sidecar("a.jpg", taken: noon, lake))
    takeout.add("Trip_ 2012/only.jpg", try photo(6), taken: noon + 4)
    // This one has no file of its own.
    takeout.add("Best/a.jpg", try photo(0), taken: noon, lake)
    takeout.add("Best/only.jpg", try photo(6), taken: noon + 4)
  }

  @discardableResult
  private func put(moving: Bool = false, by vault: Vault? = nil) throws -> Outcome {
    device.clock.now = device.clock.now.adding(seconds: 60)
    return try (vault ?? self.vault).put(["/in/Takeout"], moving: moving)
  }

  private func unpack() throws { _ = try takeout.unpack(in: "/in", on: device.files) }

  private func binned() throws -> [String] { try vault.trash(recursively: true).map(\.path.title) }

  @Test func aFolderBringsAllThatItSaysAndASecondRunAddsNothing() throws {
    try unpack()
    let outcome = try put()
    #expect(try vault.described() == Self.library && binned() == ["binned.jpg"])
    var report = SidecarReport()
    (report.withSidecar, report.withoutSidecar, report.withoutPicture) = (6, 1, 1)
    (report.albums, report.copies, report.trashed, report.archived) = (2, 4, 1, 1)
    #expect(outcome.sidecars == report)
    #expect(outcome.done == takeout.files.count - 4 && outcome.identical == 4)
    #expect(try vault.history(of: ItemPath("\(Self.year)/a.jpg")).count == 1)

    let (summary, again) = (try vault.summary(), try put())
    #expect(again.done == 0 && again.bytes == 0 && again.sidecars == report)
    #expect(try vault.summary() == summary && vault.verify().isSound)
  }

  @Test(arguments: 0..<3)
  func uploadsInAnyOrderGiveTheSameLibrary(seed: Int) throws {
    var random = SeededGenerator(seed: seed)
    for _ in 0..<2 {
      device.clock.now = device.clock.now.adding(seconds: 60)
      for (path, bytes) in takeout.files.shuffled(using: &random) {
        try vault.put(bytes, at: ItemPath(path))
        try vault.perform(ApplySidecars())
      }
      #expect(try vault.perform(FinishUploads(in: .top, seconds: 1)).copies == 4)
      #expect(try vault.described() == Self.library)
      #expect(try binned() == ["binned.jpg"])
    }
  }

  @Test func aMoveDeletesACopyOnlyOnceItsOriginalHasBeenReadBack() throws {
    try unpack()
    try put()
    let blocks = try vault.files(of: ItemPath("\(Self.year)/a.jpg"))
    let broken = device.copy()
    for block in blocks { try broken.files.delete(block) }
    _ = try broken.unlock().put(
      ["/in/Takeout/Google Photos/Best"], in: "Takeout/Google Photos", moving: true)
    #expect(try broken.unlock().bytes(of: "Takeout/Google Photos/Best/a.jpg") == Self.photo(0))

    let outcome = try put(moving: true)
    #expect(outcome.removed == takeout.files.count && outcome.failures == [])
    #expect(try !device.files.exists("/in/Takeout") && vault.described() == Self.library)
  }

  @Test(arguments: [3, 30, 50, 70, 100, 140, 180, 220], [false, true])
  func aRunThatIsCutShortIsTakenUp(after count: Int, isMoving: Bool) throws {
    try unpack()
    var hasty = vault
    hasty.monitor = .cancelling(after: count)
    _ = try? put(moving: isMoving, by: hasty)
    if try device.files.exists("/in/Takeout") { try put(moving: isMoving) }
    #expect(try vault.described() == Self.library)
  }

  @Test func whatAPersonHasSetOrRemovedStaysSo() throws {
    try unpack()
    try put()
    let path = ItemPath("\(Self.year)/a.jpg")
    try vault.edit(
      path, [.favorite(false), .field("notes", "Mine"), .picture(.album("Best", isPresent: false))])
    try vault.perform(RenameAlbum("Trip: 2012", to: "Alps"))
    try vault.restore("Takeout/Google Photos/Bin/binned.jpg")
    let library = try vault.described()
    #expect(library["Photos from 2012/a.jpg"] == "2012-07-14T12:00:00Z | 46.5,-6.25 | Mine | Alps")
    for isForgotten in [false, true] {
      if isForgotten { _ = try vault.forgetHistory(of: path) }
      try put()
      #expect(try vault.described() == library)
    }
  }

  @Test func whatWasStoredEarlierCatchesUpAndLosesNothing() throws {
    for (path, bytes) in takeout.files { try vault.put(bytes, at: ItemPath(path)) }
    let paths = try vault.paths()
    #expect(try vault.perform(ApplySidecars()) == 10 && vault.perform(ApplySidecars()) == 0)
    let library = try vault.described()
    #expect(
      library["Photos from 2012/a-edited.jpg"] == Self.library["Photos from 2012/a-edited.jpg"])
    #expect(library["Trip_ 2012/only.jpg"] == "2012-07-14T12:00:04Z | Trip: 2012")
    #expect(try vault.paths() == paths)
    try unpack()
    try put()
    #expect(try vault.paths() == paths.filter { !$0.hasSuffix("binned.jpg") })
  }

  @Test func anAgentAppliesSidecarsOnceNothingMoreIsComing() throws {
    try vault.put(Self.photo(0), at: "T/a.jpg")
    try vault.put(SampleTakeout.sidecar("a.jpg", taken: Self.noon), at: "T/a.jpg.json")
    let catchUp = CatchUp()
    for expected in ["", "2012-07-14T12:00:00Z"] {
      try vault.perform(catchUp)
      #expect(try vault.described() == ["T/a.jpg": expected])
      device.clock.advance(by: CatchUp.quiet)
    }
  }

  @Test func copiesInFoldersThatAreNoTakeoutAreAllStored() throws {
    for folder in ["one", "two"] {
      try device.files.put(Self.photo(0), at: FilePath("/site/\(folder)/logo.jpg"))
      try device.files.put(Array("{}".utf8), at: FilePath("/site/\(folder)/logo.jpg.json"))
      try device.files.put(
        Array(#"{"title": "A"}"#.utf8), at: FilePath("/site/\(folder)/metadata.json"))
    }
    let outcome = try vault.put(["/site"])
    #expect(outcome.done == 6 && outcome.sidecars == nil)
    #expect(try vault.described() == ["one/logo.jpg": "", "two/logo.jpg": ""])
  }

  @Test(arguments: [Keeping.deviceOnly, .fading(ManualClock().now.adding(seconds: 200_000))])
  func nothingReachesALessProtectedPicture(keeping: Keeping) throws {
    func put(_ bytes: [UInt8], at path: ItemPath, keeping: Keeping) throws {
      _ = try vault.perform(
        PutStream(at: path, keeping: keeping, ifTaken: .refuse), from: source(of: bytes[...]))
    }
    let sidecar = SampleTakeout.sidecar("a.jpg", taken: Self.noon)
    try put(Array(#"{"title": "Secret"}"#.utf8), at: "T/metadata.json", keeping: keeping)
    for name in ["plain", "kept"] {
      try put(sidecar, at: ItemPath("T/\(name).jpg.json"), keeping: keeping)
      try put(
        Self.photo(0), at: ItemPath("T/\(name).jpg"), keeping: name == "kept" ? keeping : .usual)
    }
    #expect(try vault.perform(FinishUploads(in: .top, seconds: 1)).withheld == 1)
    #expect(
      try vault.described() == ["T/plain.jpg": "", "T/kept.jpg": "2012-07-14T12:00:00Z | Secret"])
  }

  @Test func aLockedAlbumKeepsItsCopiesAndItsName() throws {
    let album: ItemPath = "Takeout/Google Photos/Trip_ 2012"
    try vault.makeFolder(album)
    try vault.protect(folder: album, with: PrivateFolder.password)
    let opened = try vault.opened
    try unpack()
    try put(by: opened)
    let library = try opened.described()
    #expect(library["Photos from 2012/a(1).jpg"] == "2012-07-14T12:00:01Z")
    #expect(library["Trip_ 2012/a.jpg"] == "2012-07-14T12:00:01Z | Trip: 2012")
    #expect(try !device.unlock().described().values.contains { $0.contains("Trip") })
  }

  @Test(arguments: [
    (#"{"photoTakenTime": {"timestamp": "13"#, "JSON"),
    (#"{"photoTakenTime": {"timestamp": "soon"}}"#, "damaged"),
    (#"{"photoTakenTime": {"timestamp": 1e300}}"#, "damaged"),
    (String(repeating: " ", count: 1 << 20) + "{}", "at most 1 MiB"),
  ])
  func aSidecarThatCannotBeReadIsStoredAndNamed(text: String, cause: String) throws {
    try device.files.put(Self.photo(0), at: "/T/a.jpg")
    try device.files.put(Array(text.utf8), at: "/T/a.jpg.json")
    var outcome = Outcome()
    let notices = try vault.notices { outcome = try $0.put(["/T"]) }
    #expect(outcome.sidecars?.unreadable == 1)
    #expect(notices.contains("'T/a.jpg.json' is stored") && notices.contains(cause))
    #expect(try vault.described() == ["T/a.jpg": ""])
  }

  @Test func xmpGivesADateAPositionAndACaption() throws {
    func xmp(_ caption: String, _ dates: String) -> [UInt8] {
      Array(
        """
        <x:xmpmeta xmlns:x="adobe:ns:meta/">
        <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
        <rdf:Description xmlns:exif="http://ns.adobe.com/exif/1.0/"
          xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmlns:dc="http://purl.org/dc/elements/1.1/"
          exif:GPSLatitude="33,30.0S" exif:GPSLongitude="151,15.0E" \(dates)>
        <dc:description><rdf:Alt><rdf:li xml:lang="x-default">\(caption)</rdf:li></rdf:Alt>
        </dc:description></rdf:Description></rdf:RDF></x:xmpmeta>
        """.utf8)
    }
    let files = [
      "a.jpg": try Self.photo(0), "b.jpg": try Self.photo(1), "c.jpg": try Self.photo(2),
      "a.jpg.xmp": xmp("Café &amp; quay", #"exif:DateTimeOriginal="2001-02-03T04:05:06+10:00""#),
      "a.xmp": xmp("Another", ""), "b.XMP": xmp("Ferry", #"xmp:ModifyDate="2020-01-01T00:00:00""#),
      "c.xmp": Array("<x:xmpmeta".utf8), "d.xmp": xmp("Nobody", ""),
    ]
    for (name, bytes) in files { try device.files.put(bytes, at: FilePath("/X/\(name)")) }
    let report = try #require(try vault.put(["/X"]).sidecars)
    #expect(report.withSidecar == 2 && report.unreadable == 1 && report.withoutPicture == 1)
    #expect(
      try vault.described() == [
        "X/a.jpg": "2001-02-03T04:05:06+10:00 | -33.5,151.25 | Café & quay",
        "X/b.jpg": "-33.5,151.25 | Ferry", "X/c.jpg": "",
      ])
  }
}
