import CofferKitTestSupport
import CofferMedia
import CofferTestSupport
import Testing

@testable import CofferKit

struct StackTests {
  let vault: Vault

  init() throws { vault = try TestDevice().create() }

  private func store(_ names: [String]) throws {
    for name in names {
      let ending = name.lowercased().suffix(3)
      let format: MediaFormat =
        ["cr2", "dng"].contains(ending) ? .raw : ["mov", ".mp"].contains(ending) ? .mp4 : .jpeg
      try vault.picture(ItemPath(name), .made(format))
    }
  }

  @Test(arguments: [
    ["IMG_1.JPG", "IMG_1.CR2"],
    ["IMG_1-edited.jpg", "IMG_1.jpg", "img_1.dng", "IMG_1.MOV"],
    ["a-bearbeitet(1).jpg", "a(1).jpg"],
    ["a-modifie\u{301}.jpg", "a.jpg"],
    ["IMG_E0042.HEIC", "IMG_0042.HEIC", "IMG_0042.MOV"],
    ["PXL_1.MP.jpg", "PXL_1.MP"],
    ["PXL_1.RAW-01.MP.COVER.jpg", "PXL_1.RAW-02.ORIGINAL.dng"],
  ])
  func theFirstStandsForTheRestInAnyOrderOfArrival(names: [String]) throws {
    var random = SeededGenerator(seed: names.count)
    try store(names.shuffled(using: &random))
    let tiles = try vault.perform(ListTimeline(in: .top, favoritesOnly: false, range: 0..<9)).tiles
    #expect(tiles.map(\.title) == [names[0]])
    let others = try names.dropFirst().map { try vault.item(at: ItemPath($0)).id }
    #expect(tiles[0].media.versions + [tiles[0].media.otherHalf].compactMap(\.self) == others)
    try vault.remove([ItemPath(names[0])])
    #expect(try vault.tiles() == [names[1]])
  }

  @Test(arguments: [
    ["a.jpg", "a.png"], ["a.jpg", "a(1).jpg"], ["A/a.jpg", "B/a.cr2"], ["a.jpg", "b-edited.jpg"],
  ])
  func theseAreTwoPictures(names: [String]) throws {
    try store(names)
    #expect(try vault.tiles().count == 2)
  }

  @Test func aCounterThatHasComeRoundMakesNoPair() throws {
    try vault.picture("IMG_1.JPG", .made(taken: "2019-05-04"))
    try vault.picture("IMG_1.CR2", .made(.raw, taken: "2023-01-01"))
    try vault.picture("IMG_1.MOV", .made(.quickTime, taken: "2024-01-01"))
    let header = MediaFacts.made(taken: "2020-05-11").dating.map {
      Dating($0.time, from: .container)
    }
    try vault.picture("IMG_1.MP4", .made(.mp4) { $0.dating = header })
    #expect(try vault.tiles().count == 4)
  }

  @Test func anEditHasTheDateAndPlaceOfItsOriginal() throws {
    let place = Position(latitude: -33.8568, longitude: 151.2153)
    try vault.picture("a.jpg", .made(taken: "2019-05-04 10:00") { $0.position = place })
    try vault.picture("a-edited.jpg")
    let media = try vault.item(at: "a-edited.jpg").media
    #expect(media?.taken?.description == "2019-05-04T10:00:00" && media?.position == place)
  }

  @Test func whatCannotBeShownDoesNotHideWhatCan() throws {
    try vault.picture("a.cr2", .made(.raw))
    try vault.picture("a.jpg", MediaFacts(format: .jpeg))
    #expect(try vault.tiles() == ["a.cr2"])
  }

  @Test func aRenameAndAMoveAreFollowed() throws {
    try store(["A/a.jpg", "B/b.dng"])
    #expect(try vault.tiles().count == 2)
    try vault.move(["B/b.dng"], to: "A/a.dng")
    #expect(try vault.tiles() == ["a.jpg"])
    try vault.move(["A/a.jpg"], to: "B/a.jpg")
    #expect(try vault.tiles().count == 2)
  }
}
