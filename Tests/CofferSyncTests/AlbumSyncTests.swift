import CofferKitTestSupport
import CofferMedia
import CofferSystem
import Testing

@testable import CofferKit

struct AlbumSyncTests {
  let pair: Pair

  init() throws {
    pair = try Pair()
    for path: ItemPath in ["a.jpg", "b.jpg"] { try pair.a.picture(path, content: "same") }
    try pair.meet()
  }

  @Test func whatTwoDevicesDoToOnePictureMerges() throws {
    try pair.a.edit("a.jpg", [.picture(.cover(of: "May")), .picture(.turn(degrees: 90))])
    try pair.b.edit("a.jpg", [.picture(.cover(of: "May")), .picture(.turn(degrees: 90))])
    try pair.b.edit(
      "a.jpg", [.picture(.shift(seconds: 60)), .picture(.album("B", isPresent: true))])
    try pair.b.edit("b.jpg", [.picture(.cover(of: "May"))])
    #expect(try pair.meet().conflicts == [])
    let media = try pair.a.item(at: "a.jpg").media
    #expect(
      media?.turn == 90 && media?.albums == ["B", "May"] && media?.dating?.source == .correction)
    #expect(try pair.a.perform(ListAlbums()) == pair.b.perform(ListAlbums()))
  }

  @Test func twoCorrectionsOfADateAreAConflictThatShowsBoth() throws {
    for (vault, day) in [(pair.a, "2001-01-01"), (pair.b, "2002-02-02")] {
      try vault.edit("a.jpg", [.picture(.taken(CaptureTime(typed: Array(day.utf8))))])
    }
    try pair.meet()
    let values = try pair.a.perform(ListConflicts(reveal: false)).flatMap(\.choices).map(
      \.value?.text)
    #expect(Set(values) == ["2001-01-01T12:00:00", "2002-02-02T12:00:00"])
  }

  @Test func whereEachDeviceKeepsAnotherCopyBothStay() throws {
    try pair.a.perform(KeepOneCopy("a.jpg", trashing: ["b.jpg"]))
    try pair.b.perform(KeepOneCopy("b.jpg", trashing: ["a.jpg"]))
    try pair.meet()
    #expect(try Set(pair.a.paths()).isSuperset(of: ["a.jpg", "b.jpg"]))
  }
}
