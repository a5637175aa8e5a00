import CofferCatalog
import CofferKitTestSupport
import CofferLedger
import CofferMedia
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferKit

extension Vault {
  func found(_ query: String) throws -> [String] { try search(query).map { "\($0.path)" } }

  /// Stores a picture that has these words in it.
  func picture(_ path: ItemPath, saying words: String) throws {
    try picture(path)
    var findings = Findings(.made())
    findings.textSize = words.utf8.count
    try perform(NoteFindings([(path, findings, Array("thumbnail\(words)".utf8))]))
  }
}

struct PictureSearchTests {
  let device = TestDevice()
  let vault: Vault

  init() throws {
    vault = try device.create()
    try vault.picture(
      "a.jpg",
      .made(taken: "2019-05-04T23:30:00") {
        ($0.camera, $0.position) = ("Canon EOS 40D", Position(parsing: "40.6602,-73.969"))
      })
    try vault.picture("b4.jpg", .made(taken: "2019-05-20T10:00:00"))
    try vault.picture("c.jpg", .made(taken: "2021-05-04T10:00:00"))
    try vault.picture("d.jpg", saying: "“Café Harbour” education 東京都庁 ")
    try vault.edit(
      "c.jpg", [.picture(.album("Wedding", isPresent: true)), .field("notes", "Lake")])
  }

  @Test func aPictureIsFoundByAllThatIsKnownOfIt() throws {
    let expected = [
      "2019": "a b4", "May 2019": "a b4", "2019-05": "a b4", "2019-05-04": "a", "4 May 2019": "a",
      "May 4th, 2019": "a", "4 may": "a c", "june 2019": "", "2019-13": "", "canon 40d": "a",
      "anon": "", "brooklyn": "a", "new york city": "a", "united states 2019": "a",
      "brooklyn 2021": "", "wedding": "c", "lake 2021": "c", "cafe harb": "d", "cat": "", "都庁": "d",
      "thumbnail": "",
    ]
    for (query, names) in expected {
      let paths = names.split(separator: " ").map { "\($0).jpg" }
      #expect(try vault.found(query).sorted() == paths, "\(query)")
    }
    let tiles = ListTimeline(in: .top, favoritesOnly: false, matching: "brooklyn", range: 0..<9)
    #expect(try vault.perform(tiles).tiles.map(\.title) == ["a.jpg"])
  }

  @Test func itFollowsACorrectionAndAVersionHasTheDayOfItsOriginal() throws {
    try vault.picture("a-edited.jpg")
    #expect(try vault.found("2019-05-04").sorted() == ["a-edited.jpg", "a.jpg"])
    try vault.edit("b4.jpg", [.picture(.shift(seconds: 86_400))])
    #expect(try vault.found("2019-05-20") == [] && vault.found("2019-05-21") == ["b4.jpg"])
  }

  @Test func aNameNeverMeansAPictureThatOnlyShowsIt() throws {
    try vault.add("Harbor", [.secret("x")])
    try vault.add("Canon account", [.secret("x")])
    #expect(try vault.found("canon") == ["Canon account", "a.jpg"])
    for (name, meant) in [("harbour", "Harbor"), ("canon", "Canon account")] {
      let path = ItemPath(parsing: Array(name.utf8))
      let items = try vault.perform(ResolveName(path, need: .anything, limit: 9)).items
      #expect(items.map(\.path.title) == [meant])
    }
  }

  @Test func wordsGoWithTheirFileAndRestSealed() throws {
    try vault.picture("Private/e.jpg", saying: "canary ")
    #expect(try vault.found("canary") == ["Private/e.jpg"])
    try vault.protect(folder: "Private", with: PrivateFolder.password)
    #expect(try vault.found("canary") == [] && vault.opened.found("canary") == ["Private/e.jpg"])
    #expect(!device.files.snapshot().values.contains { $0.includes(Array("canary".utf8)) })
    try vault.remove(["d.jpg"])
    #expect(try vault.found("harbour") == [])
  }

  @Test func aNoteWithTextWinsOnEveryDevice() throws {
    let other = device.copy()
    var findings = Findings(.made())
    try other.open().perform(NoteFindings([("b4.jpg", findings, Array("other".utf8))]))
    findings.textSize = 7
    try vault.perform(NoteFindings([("b4.jpg", findings, Array("oneticket ".utf8))]))
    try device.overlay(other)
    let merged = try device.open()
    #expect(try merged.found("ticket") == ["b4.jpg"] && merged.verify().isSound)
    #expect(try merged.thumbnail("b4.jpg") == Array("one".utf8))
  }
}
