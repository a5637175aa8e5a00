import CofferKitTestSupport
import CofferMedia
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferKit

struct AlbumTests {
  let device = TestDevice()
  let vault: Vault

  init() throws {
    vault = try device.create()
    try vault.picture("Trip/a.jpg", .made(taken: "2019-05-04 10:00"))
    try vault.picture("Trip/a.dng", .made(.raw, taken: "2019-05-04 10:00"))
    try vault.picture("Trip/b.jpg", .made(taken: "2019-05-05 10:00"))
    try vault.put([1], at: "Trip/ticket")
  }

  private func albums() throws -> [String] {
    try vault.perform(ListAlbums()).map {
      "\($0.name) \($0.count) \(try vault.item(at: ItemPath($0.cover)).path.title)"
    }
  }

  private func taken(_ paths: ItemPath...) throws -> [String?] {
    try paths.map { try vault.item(at: $0).media?.taken?.description }
  }

  @Test func aPictureIsInAnyNumberAndTheLastCoverHolds() throws {
    #expect(try vault.perform(ChangePictures(["Trip"], [.album("May", isPresent: true)])) == 3)
    try vault.edit("Trip/a.jpg", [.picture(.album("Best", isPresent: true))])
    #expect(try albums() == ["Best 1 a.jpg", "May 2 b.jpg"])
    for title in ["a.jpg", "b.jpg", "a.jpg"] {
      device.clock.now = device.clock.now.adding(seconds: 1)
      try vault.edit("Trip/\(title)", [.picture(.cover(of: "May"))])
      #expect(try albums()[1] == "May 2 \(title)")
    }
    #expect(try vault.perform(RenameAlbum("May", to: "Spring")) == 3)
    #expect(try albums() == ["Best 1 a.jpg", "Spring 2 a.jpg"])
    try vault.remove(["Trip/a.jpg"])
    #expect(try albums() == ["Best 1 a.dng", "Spring 2 b.jpg"])
    try vault.perform(RenameAlbum("Spring", to: nil))
    #expect(try albums() == ["Best 1 a.dng"] && vault.tiles().count == 2)
    #expect(failure { try vault.perform(RenameAlbum("Spring", to: "x")) }?.kind == .notFound)
  }

  @Test func datesAreSetMovedAndTakenBackForWholeStacks() throws {
    try vault.perform(ChangePictures(["Trip", "Trip/a.jpg"], [.shift(seconds: -3600)]))
    #expect(
      try taken("Trip/a.jpg", "Trip/a.dng", "Trip/b.jpg") == [
        "2019-05-04T09:00:00", "2019-05-04T09:00:00", "2019-05-05T09:00:00",
      ])
    try vault.edit("Trip/a.dng", [.picture(.taken(CaptureTime(typed: Array("2024-01-01".utf8))))])
    #expect(try vault.tiles() == ["a.jpg", "b.jpg"])
    try vault.edit("Trip/a.jpg", [.picture(.taken(nil))])
    #expect(try taken("Trip/a.dng") == ["2019-05-04T10:00:00"])
  }

  @Test func turnsAddUpAndAlterNoFile() throws {
    for (degrees, turn, width) in [(90, 90, 300), (-180, 270, 300), (450, 0, 400)] {
      let media = try vault.edit("Trip/b.jpg", [.picture(.turn(degrees: degrees))]).media
      #expect(media?.turn == turn && media?.width == width)
    }
    #expect(try vault.bytes(of: "Trip/b.jpg").text == "Trip/b.jpg")
  }

  @Test(arguments: [
    PictureChange.turn(degrees: 45), .shift(seconds: .max), .album("", isPresent: true),
  ])
  func aChangeThatIsRefusedChangesNothing(bad: PictureChange) throws {
    let changes = [.album("May", isPresent: true), bad]
    #expect(failure { try vault.perform(ChangePictures(["Trip"], changes)) }?.kind == .invalid)
    let other = ChangePictures(["Trip/a.jpg", "Trip/ticket"], [changes[0]])
    #expect(try failure { try vault.perform(other) }?.kind == .invalid && albums().isEmpty)
  }

  @Test func aLockedFoldersPicturesShowOnlyInItAndInItsAlbums() throws {
    try vault.picture("Trip/Private/c.jpg", .made(taken: "2020-01-01"))
    try vault.edit(
      "Trip/Private/c.jpg", [.favorite(true), .picture(.album("Us", isPresent: true))])
    try vault.perform(ChangePictures(["Trip"], [.album("May", isPresent: true)]))
    try vault.protect(folder: "Trip/Private", with: Password("folder"))
    try vault.unlock(folder: "Trip/Private", with: Password("folder"))
    #expect(try vault.tiles() == ["b.jpg", "a.jpg"] && vault.tiles(in: "Trip") == vault.tiles())
    #expect(
      try vault.tiles(favoritesOnly: true).isEmpty && vault.tiles(in: "Trip/Private") == ["c.jpg"])
    #expect(try albums() == ["May 3 b.jpg", "Us 1 c.jpg"])
    try vault.lock()
    #expect(try albums() == ["May 2 b.jpg"])
  }
}
