import CofferBlocks
import CofferCrypto
import CofferKitTestSupport
import CofferLedger
import CofferSystem
import CofferTestSupport
import Foundation
import Synchronization
import Testing

@testable import CofferKit

/// Two copies of a store are changed apart, and then one is laid over the other.
struct MergeTests {
  let device = TestDevice()
  let base: Vault

  init() throws {
    base = try device.create()
    try base.add("A/item", [.username("ann"), .secret("base")])
    try base.put(noise(900), at: "B/file")
  }

  /// The merged vault. The second change is made later by the clock.
  private func merge(_ first: (Vault) throws -> Void, _ second: (Vault) throws -> Void) throws
    -> Vault
  {
    let (left, right) = (device.copy(), device.copy())
    left.clock.advance(seconds: 10)
    right.clock.advance(seconds: 20)
    try first(left.unlock())
    try second(right.unlock())
    try right.overlay(left)
    let vault = try right.unlock()
    #expect(try vault.verify().isSound)
    return vault
  }

  @Test func differentFieldsAreBothKept() throws {
    let vault = try merge(
      { try $0.edit("A/item", [.username("bob"), .addTag("x")]) },
      { try $0.edit("A/item", [.secret("new"), .addTag("y")]) })
    let item = try vault.item(at: "A/item")
    #expect(item.username == "bob" && item.tags == ["x", "y"] && item.conflicts.isEmpty)
    #expect(try vault.text(in: "A/item") == "new")
  }

  @Test(arguments: 0...2)
  func theLoserOfAConflictIsInTheHistory(editsBefore: Int) throws {
    let vault = try merge(
      {
        for number in 0..<editsBefore { try $0.edit("A/item", [.addTag("\(number)")]) }
        try $0.edit("A/item", [.secret("left")])
      }, { try $0.edit("A/item", [.secret("right")]) })
    #expect(try vault.item(at: "A/item").conflicts == ["password"])
    let history = try vault.history(of: "A/item", reveal: true).compactMap { $0.fields[0].value }
    #expect(Set(history.map { ByteString($0).text }) == ["base", "left", "right"])
    let winner = try vault.text(in: "A/item")
    #expect(winner == (editsBefore == 0 ? "right" : "left"))
    #expect(try vault.edit("A/item", [.secret(winner)]).conflicts.isEmpty)
  }

  @Test func theSameValueTwiceIsNoConflict() throws {
    let change: (Vault) throws -> Void = { try $0.edit("A/item", [.secret("same")]) }
    #expect(try merge(change, change).item(at: "A/item").conflicts.isEmpty)
  }

  @Test(arguments: [false, true])
  func anEditBeatsADeletionAndKeepsTheContent(purging: Bool) throws {
    let vault = try merge(
      { try $0.edit("B/file", [.addTag("keep")]) },
      {
        try $0.remove(["B"], recursively: true, purging: purging)
        try $0.compact()
      })
    try vault.compact()
    #expect(try vault.bytes(of: purging ? "file" : "B/file") == noise(900))
    #expect(try vault.trash().isEmpty)
  }

  @Test func countersTakeTheMaximum() throws {
    func count(_ number: UInt64) -> (Vault) throws -> Void {
      let data = ByteWriter.encode { $0.word(number) }[...]
      return { try $0.alter("A/item", [Value(field: "count", form: .counter, data: data)]) }
    }
    let vault = try merge(count(256), count(7))
    #expect(try vault.record(at: "A/item")["count"]?.data == [0, 0, 0, 0, 0, 0, 1, 0])
    #expect(try vault.item(at: "A/item").conflicts.isEmpty)
  }

  @Test func unknownFieldsAndTypesAreCarried() throws {
    let vault = try merge(
      { vault in
        try vault.alter("A/item", [Value(field: "future", form: .open, data: [7])])
        try vault.catalog.write { transaction in
          var open = try transaction.startRecord(ItemType(rawValue: "hologram"), at: "new")
          try open.set(Field.secret("beam"), secret: [8])
          try transaction.save(open.finish(at: vault.now))
        }
      }, { try $0.edit("A/item", [.secret("new")]) })
    try vault.move(["A/item", "new"], to: "B")
    #expect(try vault.record(at: "B/item")["future"]?.data == [7])
    #expect(try vault.item(at: "B/new").type.rawValue == "hologram")
    #expect(try vault.value(of: "beam", in: "B/new") == [8])
  }

  @Test func twinFoldersAreOneAndTwinItemsAreToldApart() throws {
    let vault = try merge(
      { for path: ItemPath in ["T/a", "T/same"] { try $0.add(path, []) } },
      { for path: ItemPath in ["T/b", "T/same"] { try $0.add(path, []) } })
    try vault.move(["T"], to: "U")
    #expect(try vault.items(in: "U").map(\.path) == ["U/a", "U/b", "U/same", "U/same"])
    for twin in try vault.items(in: "U").suffix(2) {
      #expect(try vault.item(at: ItemPath("\(twin.path)")).id == twin.id)
    }
    #expect(failure { try vault.edit("U/same", []) }?.kind == .conflict)
    try vault.move([ItemPath(vault.items(in: "U")[3].id)], to: "U/other")
    #expect(try vault.remove(["U"], recursively: true) == 4)
    try vault.restore("U")
    #expect(try vault.paths().suffix(5) == ["U", "U/a", "U/b", "U/other", "U/same"])
  }

  @Test func foldersMovedIntoEachOtherStayInSight() throws {
    let vault = try merge({ try $0.move(["A"], to: "B/") }, { try $0.move(["B"], to: "A/") })
    let paths = try Set(vault.paths())
    #expect(
      paths == ["A", "A/B", "A/B/file", "A/item"] || paths == ["B", "B/A", "B/A/item", "B/file"])
    // Taking the inner one out must not pull the outer one into it.
    try vault.move([paths.contains("A") ? "A/B" : "B/A"], to: .top)
    #expect(try vault.paths() == ["A", "A/item", "B", "B/file"])
  }

  @Test(arguments: [false, true])
  func anItemAddedToADeletedFolderSurvives(purging: Bool) throws {
    let vault = try merge(
      { try $0.add("A/late", [.secret("s")]) },
      { try $0.remove(["A"], recursively: true, purging: purging) })
    try vault.emptyTrash()
    #expect(try vault.text(in: purging ? "late" : "A/late") == "s")
    #expect(try vault.search("item").isEmpty)
  }
}
