import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferKit

struct TimelineTests {
  let vault: Vault

  init() throws { vault = try TestDevice().create() }

  @Test func itGoesByCaptureDateAndFollowsEveryChange() throws {
    try vault.media(Studio.photo(taken: "2020:01:31 23:59:59", offset: "-08:00"), at: "A/january")
    try vault.media(Studio.photo(taken: "2020:02:20 12:00:00"), at: "A/B/late")
    try vault.media(Studio.photo(taken: "2020:02:01 00:00:00"), at: "early")
    try vault.media(Studio.photo(), at: "undated")
    try vault.put(noise(100), at: "other.bin")
    #expect(try vault.tiles() == ["undated", "late", "early", "january"])
    #expect(try vault.tiles(in: "A") == ["late", "january"])
    let page = try vault.perform(ListTimeline(in: .top, favoritesOnly: false, range: 2..<9))
    #expect(
      page.tiles.map(\.media.wallClock) == [1_580_515_200, 1_580_515_199]
        && page.days.map(\.count).reduce(0, +) == 4)
    #expect(
      page.days.dropFirst().map { [$0.number, $0.count] } == [
        [18312, 1], [18293, 1], [18292, 1],
      ])
    try vault.edit("early", [.favorite(true)])
    #expect(try vault.tiles(favoritesOnly: true) == ["early"])
    try vault.remove(["A/B/late"])
    try vault.media(Studio.photo(taken: "1999:01:01 00:00:00"), at: "undated")
    #expect(try vault.tiles() == ["early", "january", "undated"])
  }

  @Test func aLivePhotoIsKnownByItsIdentifier() throws {
    let tag = "-movflags use_metadata_tags -metadata com.apple.quicktime.content.identifier=A1B2-C3"
    try vault.media(Studio().film("mov", tag), at: "A/film")
    try vault.media(Studio.photo(pairing: "A1B2-C3"), at: "A/still")
    try vault.media(Studio.photo(pairing: "another"), at: "B/still")
    let (still, film) = (try vault.item(at: "A/still"), try vault.item(at: "A/film"))
    #expect(still.media?.otherHalf == film.id && film.media?.otherHalf == still.id)
    #expect(try vault.item(at: "B/still").media?.otherHalf == nil)
    #expect(try vault.tiles() == ["still", "still"])
    try vault.remove(["A/still"])
    #expect(try vault.tiles(in: "A") == ["film"])
  }

  @Test func withoutOneItIsKnownByItsNameIfTheFilmIsShort() throws {
    let studio = try Studio()
    try vault.media(Studio.photo(), at: "IMG_1.JPG")
    try vault.media(studio.film("mov"), at: "IMG_1.MOV")
    #expect(try vault.tiles() == ["IMG_1.JPG"])
    try vault.media(studio.film("mov", "-t 5"), at: "IMG_1.MOV")
    #expect(try vault.tiles().count == 2)
  }
}
