import CofferSystem
import Testing

@testable import CofferKit

struct TakeoutMatcherTests {
  /// Forty-six characters.
  static let long = "Our_walk_along_the_river_on_the_first_warm_day"

  /// - Parameter sidecars: Each name, with the title in that file.
  private func match(_ pictures: [String], _ sidecars: KeyValuePairs<String, String>) throws
    -> [Int?]
  {
    try TakeoutMatcher(sidecars: sidecars.map { Name($0.key) }) { sidecars[$0].value }
      .match(pictures.map { Name($0) }) { pictures[$0].uppercased().contains("MP") }
  }

  @Test(arguments: 0...21)
  func everyCutOfTheSupplementIsFound(length: Int) throws {
    let name = "a.jpg.\("supplemental-metadata".prefix(length))"
    let found = try match(
      ["a(1).jpg", "a.jpg", "b.jpg"], ["\(name).json": "", "\(name)(1).json": ""])
    #expect(found == [1, 0, nil])
  }

  @Test(
    arguments: [
      ("a.jpg", "a.jpg.json"), ("a(12).jpg", "a.jpg(12).json"), ("a(1).jpg", "a(1).jpg.json"),
      ("a(1)(2).jpg", "a(1).jpg(2).json"), ("a.jpg", "a.json"), ("a.jpg", "a.JPG.json"),
      ("Post(3).jpg", "Post.supplemental-metadata(3).json"), ("Ann_s.jpg", "Ann's.jpg.json"),
      ("The end_.jpg", "The end..supplemental-metadata.json"),
      ("caf\u{e9}.jpg", "cafe\u{301}.jpg.json"),
      ("a-edited.jpg", "a.jpg.json"), ("a-modifié.jpg", "a.HEIC.supplemental-metadata.json"),
      ("a-edited(1).jpg", "a.jpg(1).json"), ("a(1)-edited.jpg", "a(1).jpg.json"),
      ("a~2-bearbeitet.jpg", "a~2.jpg.json"), ("a.MP4", "a.HEIC.json"),
      ("a(1).MP4", "a.HEIC(1).json"),
      ("a.MP", "a.MP.jpg.suppl.json"), ("a(1).MP", "a.MP.jpg(1).json"),
      ("\(long.dropLast(3)).jpg", "\(long.dropLast(3)).jp.json"),
      ("\(long.dropLast(2))(1).jpg", "\(long.dropLast(2)).j(1).json"),
      ("\(long.dropLast(1)).jpg", "\(long.dropLast(1))..json"), ("\(long).jpg", "\(long).json"),
      ("\(long)s.jpg", "\(long).json"), ("\(long)s(7).jpg", "\(long)(7).json"),
      ("\(long)s_of_.jpg", "\(long)s_of_.json"), ("\(long)s_of_May.jpg", "\(long)s.json"),
      (String(repeating: "🌊", count: 24) + ".jpg", String(repeating: "🌊", count: 23) + ".json"),
    ] as [(String, String)])
  func aPictureFindsItsSidecar(picture: String, sidecar: String) throws {
    for title in ["\(Self.long)s_of_May.jpg", ""] {
      #expect(try match([picture], [sidecar: title]) == [0])
    }
  }

  @Test(
    arguments: [
      ("a(1).jpg", "a.jpg.json"), ("a.jpg", "a.jpg(1).json"), ("a(1).jpg", "a.jpg(2).json"),
      ("a.png", "a.jpg.json"), ("a-b.jpg", "a.jpg.json"), ("a-ed.jpg", "a.jpg.json"),
      ("ab.jpg", "a.json"), ("a.avi", "a.jpg.json"), ("a-edited(1).jpg", "a.jpg.json"),
      ("metadata.jpg", "metadata.json"), ("\(long)s(2).jpg", "\(long)(1).json"),
    ] as [(String, String)])
  func aPictureDoesNotTakeAnothers(picture: String, sidecar: String) throws {
    #expect(try match([picture], [sidecar: "\(Self.long)s_of_May.jpg"]) == [nil])
  }

  @Test func namesThatDifferBeyondTheCutAreToldApartByTheirTitles() throws {
    let long = Self.long
    let found = try match(
      ["\(long)1.jpg", "\(long)2.jpg", "\(long)3.jpg"],
      ["\(long).json": "\(long)2 of 3.jpg", "\(long)(1).json": "\(long)1 of 3.jpg"])
    #expect(found == [1, 0, nil])
  }

  @Test func theCutMayTakeSomeOrAllOfAnEditsMark() throws {
    let (long, stem) = (Self.long, Self.long.dropLast(3))
    #expect(try match(["\(stem)-edi.jpg", "\(stem).jpg"], ["\(stem).jp.json": ""]) == [0, 0])
    let title = "\(long)s_of_May.jpg"
    #expect(try match(["\(long)s(1).jpg", "\(long)s.jpg"], ["\(long).json": title]) == [0, 0])
  }

  @Test func aFilmWithASidecarOfItsOwnKeepsThat() throws {
    #expect(try match(["a.HEIC", "a.MP4"], ["a.HEIC.json": "", "a.MP4.json": ""]) == [0, 1])
  }
}
