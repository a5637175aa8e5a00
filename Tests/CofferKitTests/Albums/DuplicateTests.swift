import CofferKitTestSupport
import CofferMedia
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferKit

struct DuplicateTests {
  let device = TestDevice()
  let vault: Vault

  init() throws { vault = try device.create() }

  private func groups() throws -> [String] {
    try vault.perform(FindDuplicates()).map {
      $0.items.map { "\($0.path)" }.joined(separator: $0.isIdentical ? " = " : " ~ ")
    }
  }

  private func look(_ bits: UInt64, width: Int = 400, height: Int = 300, taken: String? = nil)
    -> MediaFacts
  {
    .made(taken: taken) { ($0.likeness, $0.width, $0.height) = (bits, width, height) }
  }

  @Test func onlyTheSameBytesAreIdentical() throws {
    for (path, content) in [("a (2).jpg", "one"), ("a.jpg", "one"), ("b.jpg", "two")] {
      try vault.picture(ItemPath(path), content: content)
    }
    #expect(try groups() == ["a.jpg = a (2).jpg"])
    try vault.remove(["a.jpg"])
    #expect(try groups().isEmpty)
  }

  @Test func noCopyIsSpareThatItsStackOrItsHistoryNeeds() throws {
    for folder in ["A", "B", "C"] { try vault.picture("\(folder)/r.jpg", content: "still") }
    for folder in ["A", "B"] { try vault.picture("\(folder)/r.dng", .made(.raw), content: "raw") }
    try vault.picture("C/r-edited.jpg")
    try vault.picture("A/r.mov", .made(.quickTime))
    try vault.put([1], at: "D/r.jpg")
    try vault.put(Array("still".utf8), at: "D/r.jpg", replacing: true)
    try vault.note(.made(), on: "D/r.jpg")
    #expect(try groups().sorted() == ["A/r.dng = B/r.dng", "A/r.jpg = B/r.jpg"])
  }

  @Test func aSmallerCopyLooksAlikeAndABurstDoesNot() throws {
    try vault.picture("sent.jpg", look(0x8000_4000_2000_1fff, width: 200, height: 150))
    try vault.picture("first.jpg", look(0x0fff, taken: "2020-01-01 10:00:00"))
    try vault.picture("second shot.jpg", look(0x0ffe, taken: "2020-01-01 10:00:01"))
    try vault.picture("square.jpg", look(0x0fff, width: 100, height: 100))
    try vault.picture("other.jpg", look(0xfff0, width: 200, height: 150))
    #expect(try groups() == ["first.jpg ~ sent.jpg"])
  }

  @Test func theCopyThatStaysGainsWhatTheOthersHad() throws {
    let place = Position(latitude: 1, longitude: 2)
    try vault.picture("a.jpg")
    try vault.picture("b.jpg", .made(taken: "2020-01-01") { $0.position = place })
    try vault.edit("a.jpg", [.field("notes", "Lake")])
    try vault.edit(
      "b.jpg",
      [
        .field("notes", "With Ann"), .favorite(true), .addTag("t"), .picture(.cover(of: "May")),
        .picture(.turn(degrees: 90)),
      ])
    try vault.perform(KeepOneCopy("a.jpg", trashing: ["b.jpg", "a.jpg"]))
    let item = try vault.item(at: "a.jpg")
    #expect(try vault.paths() == ["a.jpg"] && vault.trash().count == 1)
    #expect(
      try vault.text(of: "notes", in: "a.jpg") == "Lake\n\nWith Ann" && item.fields == ["notes"])
    #expect(item.isFavorite && item.tags == ["t"] && item.media?.albums == ["May"])
    #expect(item.media?.taken?.description == "2020-01-01T12:00:00")
    #expect(item.media?.position == place && item.media?.turn == 90)
  }

  @Test func aLastingCopyNeverGoesForOneThatFades() throws {
    for path: ItemPath in ["a.jpg", "b.jpg"] { try vault.picture(path, look(7), content: "one") }
    let fading = Keeping.fading(device.clock.now.adding(seconds: 86_400))
    try vault.perform(EditItem("a.jpg", [], keeping: fading))
    #expect(try groups().isEmpty)
    #expect(
      failure { try vault.perform(KeepOneCopy("a.jpg", trashing: ["b.jpg"])) }?.kind == .conflict)
  }
}
