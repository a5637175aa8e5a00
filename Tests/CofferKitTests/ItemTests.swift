import CofferBlocks
import CofferCrypto
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Foundation
import Synchronization
import Testing

@testable import CofferKit

struct ItemTests {
  let device = TestDevice()
  let vault: Vault

  init() throws { vault = try device.create() }

  @Test(arguments: [
    (ItemType.login, "password"), (.note, "notes"), (.card, "number"), (.identity, "number"),
    (.ssh, "private-key"),
  ])
  func eachTypeKeepsItsBytesExactly(type: ItemType, main: String) throws {
    let text = "  indented\r\n---\ne\u{301} \u{e9}\0 no final newline"
    try vault.add(
      "x", type: type, [.secret(text), .field("Custom", bytes: [0xff, 0]), .field("empty", "")])
    let opened = try device.unlock()
    #expect(try opened.item(at: "x").fields == [main, "Custom", "empty"])
    #expect(try opened.value(in: "x") == Array(text.utf8))
    #expect(try opened.value(of: "custom", in: "x") == [0xff, 0])
    #expect(try opened.value(of: "empty", in: "x") == [])
    #expect(
      try opened.perform(GetDetails(of: "x", reveal: false)).fields.allSatisfy { $0.value == nil })
  }

  @Test func urlsTagsAndFavourites() throws {
    try vault.add(
      "x", [.addURL("a"), .addURL("b"), .addURL("a"), .addTag("t"), .addTag("u"), .favorite(true)])
    var item = try vault.item(at: "x")
    #expect(item.urls == ["a", "b"] && item.tags == ["t", "u"] && item.isFavorite)
    item = try vault.edit("x", [.removeURL("a"), .removeTag("u"), .favorite(false)])
    #expect(item.urls == ["b"] && item.tags == ["t"] && !item.isFavorite)
    for change in [Change.removeURL("z"), .removeTag("z"), .removeField("z"), .detach("z")] {
      #expect(failure { try vault.edit("x", [.username("lost"), change]) }?.kind == .notFound)
    }
    #expect(try vault.item(at: "x") == item)
  }

  @Test func whatIsRefusedChangesNothing() throws {
    try device.files.put([1], at: "/scan")
    try vault.add("F/x", [.secret("s")])
    let before = device.blocks
    for path: ItemPath in ["F/x", "F", "F/x/y"] {
      #expect(failure { try vault.add(path, [.attach(file: "/scan")]) }?.kind == .conflict)
    }
    let long = String(repeating: "x", count: 1025)
    for path in ["", "a/", "a//b", "..", "a/./b", long, String(repeating: "a/", count: 256) + "b"] {
      #expect(failure { try vault.add(ItemPath(path), []) }?.kind == .invalid)
    }
    let changes: [Change] = [
      .field("", "v"), .field(long, "v"), .addTag(""), .field("id", "v"), .field("title", ""),
      .field("favorite", "maybe"), .username(String(repeating: "x", count: 70_000)),
      .field("big", bytes: [UInt8](repeating: 0, count: Change.valueLimit + 1)),
    ]
    for change in changes { #expect(failure { try vault.edit("F/x", [change]) }?.kind == .invalid) }
    try vault.edit("F/x", [.secret("s")])
    #expect(try device.blocks == before && vault.paths() == ["F", "F/x"])
  }

  @Test func historyKeepsFieldsAndAttachmentsAndGoesBack() throws {
    try device.files.put(noise(900), at: "/scan.pdf")
    try vault.add("x", [.secret("one"), .attach(file: "/scan.pdf")])
    #expect(failure { try vault.edit("x", [.attach(file: "/scan.pdf")]) }?.kind == .conflict)
    try vault.edit("x", [.secret("two"), .field("extra", "e"), .detach("scan.pdf")])
    try vault.move(["x"], to: "y")
    try vault.compact()
    #expect(try vault.restore(revision: 1, of: "y").fields == ["password"])
    #expect(try vault.text(in: "y") == "one")
    #expect(try vault.bytes(of: "y", attachment: "scan.pdf") == noise(900))
    let history = try vault.history(of: "y", reveal: true)
    #expect(history.map { ByteString($0.fields[0].value ?? []) } == ["one", "two", "two", "one"])
    for number in [0, 5] {
      #expect(failure { try vault.restore(revision: number, of: "y") }?.kind == .notFound)
    }
  }

  @Test func aFolderComesBackWithWhatWentWithIt() throws {
    for path: ItemPath in ["F/early", "F/G/a"] { try vault.add(path, []) }
    try vault.remove(["F/early"])
    #expect(failure { try vault.remove(["F"]) }?.kind == .invalid)
    #expect(try vault.remove(["F"], recursively: true) == 1)
    #expect(try vault.trash().map(\.path) == ["F", "F/early"])
    try vault.add("F/G/a", [])
    #expect(failure { try vault.restore("F") }?.kind == .conflict)
    try vault.restore("F", to: "H")
    #expect(try vault.paths() == ["F", "F/G", "F/G/a", "H", "H/G", "H/G/a"])
    #expect(try vault.emptyTrash() == 1)
  }

  @Test(arguments: [ItemPath.top, "/"])
  func aFolderRestoredToTheTopKeepsItsTitle(top: ItemPath) throws {
    try vault.add("F/G/a", [])
    try vault.remove(["F/G"], recursively: true)
    try vault.restore("F/G", to: top)
    #expect(try vault.paths() == ["F", "G", "G/a"])
  }

  @Test func theTrashKeepsThingsForThirtyDays() throws {
    try vault.add("x", [.secret("old")])
    try vault.add("x", [.secret("new")], replacing: true)
    device.clock.isSynchronized = true
    device.clock.advance(seconds: 30 * 86_400 - 1)
    #expect(try vault.trash().count == 1)
    device.clock.advance(seconds: 1)
    #expect(try vault.trash().isEmpty && vault.text(in: "x") == "new")
    #expect(try device.unlock().verify().items == 1)
  }

  @Test func aJumpOfTheClockEmptiesNoTrashUntilItIsConfirmed() throws {
    try vault.add("x", [])
    try vault.remove(["x"])
    device.clock.advance(seconds: 400 * 86_400)
    for path: ItemPath in ["a", "b"] { try device.unlock().add(path, []) }
    #expect(try vault.trash().count == 1)
    try device.store.dayKeys.advance { _ in true }
    #expect(try vault.trash().isEmpty)
  }

  @Test func aClockThatIsBehindDoesNotShortenTheTimeInTheTrash() throws {
    try vault.add("x", [])
    let start = device.clock.now
    device.clock.now = Instant(seconds: 1000)
    try vault.remove(["x"])
    device.clock.now = start
    for week in 1...5 {
      device.clock.advance(seconds: 7 * 86_400)
      device.store.dayKeys.advanceInPassing()
      #expect(try vault.trash().isEmpty == (week == 5))
    }
  }

  @Test func movingIsAllOrNothing() throws {
    for path: ItemPath in ["a", "b", "F/b"] { try vault.add(path, [.secret("\(path)")]) }
    #expect(failure { try vault.move(["a", "b"], to: "F") }?.kind == .conflict)
    #expect(failure { try vault.move(["F"], to: "F/G/") }?.kind == .invalid)
    #expect(try vault.paths() == ["F", "F/b", "a", "b"])
    try vault.move(["a", "b"], to: "F", replacing: true)
    #expect(try vault.text(in: "F/b") == "b" && vault.trash().map(\.path) == ["F/b"])
  }

  @Test func respellingATitleNeverMakesTwins() throws {
    try vault.add("\u{e9}", [])
    #expect(failure { try vault.add("e\u{301}", []) }?.kind == .conflict)
    #expect(try vault.move(["\u{e9}"], to: "e\u{301}").map(\.path) == ["e\u{301}"])
    // On disk these are two files, so they are two in the vault.
    for name in ["\u{e9}", "e\u{301}"] { try device.files.put([1], at: FilePath("/in/\(name)")) }
    #expect(try vault.put(["/in"]).done == 2)
    #expect(failure { try vault.move(["in/\u{e9}"], to: "in/e\u{301}") }?.kind == .conflict)
  }

  @Test func searchIgnoresCaseAndAccentsButNotSeals() throws {
    try vault.add(
      "Café/Zoë",
      [.username("ANN"), .addURL("https://a.example"), .addTag("Bank"), .secret("hidden")])
    try vault.add("other", [])
    for query in ["cafe", "ZOE", "zoe\u{308} ann", "A.EXAMPLE", "bank café"] {
      #expect(try vault.search(query).map(\.path) == ["Café/Zoë"])
    }
    #expect(try vault.search("hidden").isEmpty && vault.search("cafe other").isEmpty)
    try vault.move(["Café"], to: "Bar")
    #expect(try vault.search("cafe").isEmpty && vault.search("bar").count == 1)
    try vault.remove(["Bar/Zoë"])
    #expect(try vault.search("ann").isEmpty)
  }

  @Test func messagesSuggestAndHoldNoSecretOrControlCode() throws {
    try vault.add("Work/GitHub", [.secret("hunter2")])
    #expect(
      failure { try vault.item(at: "Work/GitHb") }?.description.contains("'Work/GitHub'") == true)
    #expect(
      failure { try vault.value(of: "hunter2", in: "Work/GitHub") }?.description.contains("hunter2")
        == false)
    #expect(failure { try vault.item(at: "\u{1b}[2J") }?.description.utf8.contains(0x1b) == false)
    #expect(!"\(Change.secret("hunter2")) \(Password("hunter2"))".contains("hunter2"))
  }

  @Test func noCharacterOfAnAppendedTitleIsSpecial() {
    #expect(ItemPath("Work").appending(title: #"a/b:\x41"#).description == #"Work/a\/b\:\\x41"#)
  }

  @Test func anyPathReadsBackFromItsDescription() {
    let pieces =
      ["/", ":", "\\", "x", "4", "1", "\u{1b}", "\n", "é", "\u{202e}", "\u{85}", " "]
      .map { Array($0.utf8) } + [[0xff], [0xc3], [0]]
    var dice = SeededGenerator(seed: 1)
    for _ in 0..<1000 {
      let path = ItemPath(
        names: (0...dice.number(below: 3)).map { _ in
          Name(
            (0...dice.number(below: 5)).flatMap { _ in pieces[dice.number(below: pieces.count)] })
        })
      #expect(ItemPath("\(path)") == path && "\(path)".utf8.allSatisfy { $0 >= 32 })
    }
  }
}
