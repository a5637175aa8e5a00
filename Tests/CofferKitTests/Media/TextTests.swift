import CofferCatalog
import CofferKitTestSupport
import CofferLedger
import CofferMedia
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferKit

/// With the real workers.
struct TextTests {
  let device = TestDevice()
  let studio: Studio
  let vault: Vault

  init() throws { (studio, vault) = (try Studio(), try device.create()) }

  private func read() throws -> Outcome {
    try vault.perform(MakeThumbnails(again: false))
    return try vault.perform(ReadTexts(isRequired: true))
  }

  @Test func picturesAndPDFsAreFoundByWhatTheySay() throws {
    try vault.put(studio.sign("Invoice from Harbour Bakery", type: "webp"), at: "a")
    try vault.put(Studio.pdf("Tenancy agreement", scan: studio.sign("Signed in Galway")), at: "b")
    try vault.put(studio.sign("Platform nine", turn: "d270"), at: "c")
    try vault.edit("c", [.picture(.turn(degrees: 90))])
    try vault.put(studio.run("vips gaussnoise n.jpg 600 400; cat n.jpg", on: nil), at: "noise")
    try vault.put(Array("%PDF-1.4 and no more".utf8), at: "cut")
    let thumbnail = try vault.thumbnail("a")
    let outcome = try read()
    #expect(outcome.done == 3 && outcome.failures.map(\.subject) == ["cut"])
    for (query, path) in ["harbour invoice": "a", "tenancy": "b", "galway": "b", "platform": "c"] {
      #expect(try vault.found(query) == [path])
    }
    #expect(try vault.thumbnail("a") == thumbnail && vault.item(at: "b").media == nil)
    let blocks = device.blocks
    #expect(try read() == Outcome() && device.blocks == blocks && vault.verify().isSound)
  }

  @Test func aNewEditionKeepsTheWords() throws {
    try vault.put(Studio.photo(), at: "file")
    try vault.catalog.write { transaction in
      var record = try transaction.snapshot.item("file").record
      for note in record.notes { record.forget(note) }
      try transaction.save(record)
    }
    var old = Findings(.made(), edition: 0)
    old.textSize = 7
    try vault.perform(NoteFindings([("file", old, Array("oldticket ".utf8))]))
    #expect(try vault.perform(MakeThumbnails(again: false)).done == 1)
    #expect(try studio.quarters(of: vault.thumbnail()) == "RGBW")
    #expect(try vault.found("ticket") == ["file"])
  }

  @Test func withoutItsWorkerOnlyAskingForTextFails() throws {
    let folder = try TemporaryFolder()
    var other = device
    other.adjust = { $0.mediaWorker = MediaWorker.Settings(folder: folder.path) }
    let bare = try other.open()
    #expect(try bare.perform(ReadTexts(isRequired: false)) == Outcome())
    let error = try #require(failure { try bare.perform(ReadTexts(isRequired: true)) })
    #expect("\(error)".contains("Install the package coffer-text"))
  }
}
