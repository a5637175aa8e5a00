import CofferCatalog
import CofferKitTestSupport
import CofferLedger
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferKit

/// Each starts with a Takeout in the vault.
struct LaterTakeoutTests {
  enum Way: CaseIterable { case put, force, move, importing }

  static let top = "Takeout/Google Photos"
  static let year = "Photos from 2019"

  let device = TestDevice()
  let vault: Vault
  var first = SampleTakeout()

  init() throws {
    vault = try device.create()
    try Self.add(0, as: "a", to: &first)
    try Self.add(1, as: "a", "(1)", to: &first)
    try Self.add(2, as: "c", to: &first)
    try Self.add(3, as: "u", to: &first)
    first.add("\(Self.year)/c-edited.jpg", try Self.photo(4))
    first.add("\(Self.year)/bare.jpg", try Self.photo(5))
    first.add("Trip/metadata.json", #"{"title": "Trip"}"#)
    try Self.add(0, as: "a", in: "Trip", to: &first)
    try Self.add(3, as: "u", in: "Trip", to: &first)
    try bring(first, by: .put)
  }

  private static func photo(_ number: UInt8) throws -> [UInt8] { try Studio.photo() + [number] }

  /// Its number is its caption, and the second at which it was taken.
  private static func add(
    _ photo: UInt8, as stem: String, _ number: String = "", in folder: String = year,
    to takeout: inout SampleTakeout
  ) throws {
    takeout.add("\(folder)/\(stem)\(number).jpg", try Self.photo(photo))
    takeout.add(
      "\(folder)/\(stem).jpg.supplemental-metadata\(number).json",
      SampleTakeout.sidecar(
        "\(stem).jpg", taken: 86_400 + Int(photo),
        #""description": "\#(photo)", "imageViews": "\#(takeout.files.count)","#))
  }

  private func line(_ photo: Int, _ more: String = "") -> String {
    "1970-01-02T00:00:0\(photo)Z | \(photo)\(more)"
  }

  private func path(_ name: String) -> ItemPath { ItemPath("\(Self.top)/\(Self.year)/\(name)") }

  /// Returns the notices.
  @discardableResult
  private func bring(_ takeout: SampleTakeout, by way: Way) throws -> String {
    device.clock.now = device.clock.now.adding(seconds: 60)
    if try device.files.exists("/in") { try device.files.delete("/in") }
    let folder = try takeout.unpack(in: "/in", on: device.files)
    return try vault.notices { vault in
      let outcome: Outcome
      if way == .importing {
        outcome = try vault.catalog.holdingBlocks {
          let tree = try SourceTree(
            [(folder, nil)], in: .top, isMoving: false, listed: nil, for: vault)
          let intake = FileIntake(tree, into: vault, protection: Protection(), isMoving: false)
          try intake.importTakeout(isWhole: true)
          return intake.outcome
        }
      } else {
        outcome = try vault.put(["/in/Takeout"], moving: way == .move, replacing: way == .force)
      }
      #expect(outcome.failures == [])
    }
  }

  @Test(arguments: Way.allCases)
  func whatHasBeenMovedLockedOrDeletedStaysAway(way: Way) throws {
    try vault.makeFolder("Private")
    _ = try vault.move([path("a.jpg"), path("a.jpg.supplemental-metadata.json")], to: "Private")
    try vault.protect(folder: "Private", with: PrivateFolder.password)
    _ = try vault.remove([path("c.jpg"), path("bare.jpg")], purging: true)
    _ = try vault.remove([path("u.jpg")])
    let (paths, library) = (try vault.paths(), try vault.described())
    let said = try bring(first, by: way)
    #expect(said.contains("4 pictures were left out") && said.contains("--to"))
    #expect(try vault.paths() == paths && vault.described() == library)
    #expect(said.contains("No original") == (way == .move))
    for name in ["\(Self.year)/a.jpg", "\(Self.year)/c.jpg", "Trip/a.jpg", "Trip/u.jpg"] {
      #expect(try device.files.exists(FilePath("/in/\(Self.top)/\(name)")))
    }
    _ = try vault.put(["/in/Takeout"], in: "Again")
    #expect(try vault.bytes(of: ItemPath("Again/\(Self.top)/\(Self.year)/c.jpg")) == Self.photo(2))
  }

  @Test func soDoesAWholeFolderButNotAPictureThatIsNamedByItself() throws {
    _ = try vault.remove([path("a.jpg").parent], recursively: true, purging: true)
    #expect(try bring(first, by: .put).contains("6 pictures were left out"))
    #expect(try vault.described().isEmpty)
    _ = try vault.put(["/in/\(Self.top)/\(Self.year)/c.jpg"], in: path("c.jpg").parent)
    #expect(try vault.bytes(of: path("c.jpg")) == Self.photo(2))
  }

  @Test func aNewPictureWithTheNameOfOneThatHasGoneComesIn() throws {
    _ = try vault.remove([path("u.jpg")], purging: true)
    var later = SampleTakeout()
    try Self.add(6, as: "u", to: &later)
    try Self.add(3, as: "u", "(1)", to: &later)
    later.add("New/metadata.json", #"{"title": "New"}"#)
    try Self.add(3, as: "u", in: "New", to: &later)
    var library = try vault.described()
    library["\(Self.year)/u(1).jpg"] = line(6)
    #expect(try bring(later, by: .importing).contains("1 picture was left out"))
    #expect(try vault.described() == library)
  }

  @Test(arguments: [false, true])
  func aPictureAndItsSidecarMayComeApart(isSidecarFirst: Bool) throws {
    var (picture, sidecar) = (SampleTakeout(), SampleTakeout())
    picture.add("\(Self.year)/n.jpg", try Self.photo(6))
    sidecar.add(
      "\(Self.year)/n.jpg.json",
      SampleTakeout.sidecar("n.jpg", taken: 86_406, #""description": "6","#))
    for part in isSidecarFirst ? [sidecar, picture] : [picture, sidecar] {
      #expect(try bring(part, by: .importing) == "")
    }
    #expect(try vault.described()["\(Self.year)/n.jpg"] == line(6))
  }

  @Test(arguments: Way.allCases)
  func namesakesAreToldApartByTheirBytes(way: Way) throws {
    var later = SampleTakeout()
    try Self.add(1, as: "a", to: &later)
    try Self.add(0, as: "a", "(1)", to: &later)
    try Self.add(6, as: "c", to: &later)
    later.add("\(Self.year)/c-edited.jpg", try Self.photo(7))
    try Self.add(2, as: "c", "(1)", to: &later)
    later.add("\(Self.year)/c-edited(1).jpg", try Self.photo(4))
    later.add("Trip/metadata.json", #"{"title": "Trip", "description": "Later"}"#)
    try Self.add(1, as: "a", in: "Trip", to: &later)
    try Self.add(0, as: "a", "(1)", in: "Trip", to: &later)
    var library = try vault.described()
    #expect(library["\(Self.year)/a.jpg"] == line(0, " | Trip"))
    library["\(Self.year)/a(1).jpg"] = line(1, " | Trip")
    library["\(Self.year)/c(1).jpg"] = line(6)
    library["\(Self.year)/c-edited(1).jpg"] = line(6)
    try bring(later, by: way)
    let paths = try vault.paths()
    try bring(later, by: way)
    #expect(try vault.described() == library)
    #expect(try vault.paths() == paths)
    #expect(try device.files.exists("/in/Takeout") == (way != .move))
    let all: [(String, String, UInt8)] = [
      ("a", "", 0), ("a", "(1)", 1), ("c", "", 2), ("c", "(1)", 6),
    ]
    for (stem, number, photo) in all {
      let picture = path("\(stem)\(number).jpg")
      #expect(
        try vault.bytes(of: picture) == Self.photo(photo) && vault.history(of: picture).count == 1)
      let sidecar = try vault.bytes(of: path("\(stem).jpg.supplemental-metadata\(number).json"))
      #expect(String(decoding: sidecar, as: UTF8.self).contains(#""description": "\#(photo)""#))
    }
  }

  @Test func anAlbumMayHaveTheNameOfTheTrash() throws {
    var later = SampleTakeout()
    later.add("Bin/metadata.json", #"{"title": "Bin"}"#)
    try Self.add(6, as: "mine", in: "Bin", to: &later)
    later.add("Trash/metadata.json", #"{"title": "Trash"}"#)
    later.add("Trash/t.jpg", try Self.photo(7), taken: 86_407, #""trashed": true,"#)
    try bring(later, by: .put)
    #expect(try vault.described()["Bin/mine.jpg"] == line(6, " | Bin"))
    #expect(try vault.trash(recursively: true).map(\.path.title) == ["t.jpg"])
  }

  @Test func aFolderCanNoteMoreThanABlockHolds() throws {
    let marks = (0..<10_000).map {
      SeenPictures.Mark(PictureDigest(size: $0, digest: 7), path("a.jpg"))
    }
    let folder = try vault.catalog.read { $0.tree.folders(at: ItemPath(Self.top))[0] }
    try SeenPictures.save(marks, on: folder, in: vault)
    let tree = try device.unlock().catalog.read { $0.tree }
    let seen = try SeenPictures(in: [path("a.jpg").parent], of: tree)
    #expect(seen.has(PictureDigest(size: 9999, digest: 7), at: path("a.jpg")))
    #expect(try vault.verify().isSound && vault.conflicts().isEmpty)
  }
}
