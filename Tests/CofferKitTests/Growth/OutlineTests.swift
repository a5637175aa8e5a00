import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferCatalog
@testable import CofferKit
@testable import CofferLedger

struct OutlineTests {
  private let device = TestDevice()

  private func focused(on path: ItemPath, _ monitor: Monitor = Monitor()) throws -> Vault {
    var store = device.store
    (store.focus, store.monitor) = (path, monitor)
    return try store.unlock(with: Password(TestDevice.password))
  }

  private func answer(for path: ItemPath, in vault: Vault) -> String {
    do { return try vault.text(in: path) } catch { return "\(error)" }
  }

  @Test(arguments: 0..<4) func itGivesWhatTheWholeCatalogDoes(seed: Int) throws {
    var dice = SeededGenerator(seed: seed)
    let vault = try device.create()
    let names = ["a", "b", "caf\u{e9}", "cafe\u{301}"]
    let paths = (names + names.flatMap { folder in names.map { "\(folder)/\($0)" } }).map {
      ItemPath($0)
    }
    for step in 0..<60 {
      let (path, other) = (paths[dice.number(below: 20)], paths[dice.number(below: 20)])
      _ = failure {
        switch dice.number(below: 12) {
        case 0, 1: try vault.edit(path, [.secret("\(step)")])
        case 2: try vault.move([path], to: other)
        case 3: try vault.remove([path], recursively: true)
        case 4: try vault.perform(EditItem(path, [], keeping: .deviceOnly))
        case 5 where step > 50:
          try vault.protect(folder: path.parent, with: Password("folder pass"))
        case 6, 7: try vault.fold()
        default: try vault.add(path, [.secret("\(step)")])
        }
      }
    }
    var outlines = 0
    for path in paths {
      let focused = try focused(on: path)
      #expect(answer(for: path, in: focused) == answer(for: path, in: vault), "\(path)")
      if !focused.catalog.hasBeenRead { outlines += 1 }
    }
    #expect(outlines > 0)
  }

  @Test func itLeavesOutOtherItemsWhichEverythingElseStillSees() throws {
    let vault = try device.create()
    for name in ["one", "two", "three"] { try vault.add(ItemPath("F/\(name)"), [.secret(name)]) }
    try vault.fold()
    let focused = try focused(on: "F/one")
    #expect(try focused.text(in: "F/one") == "one")
    #expect(try focused.catalog.outline()?.shared.entries.count == 2)
    try vault.edit("F/one", [.secret("new")])
    #expect(try focused.text(in: "F/one") == "new" && focused.text(in: "F/two") == "two")
    try focused.add("F/four", [])
    try focused.fold()
    #expect(try device.unlock().items(in: "F").count == 4)
  }

  @Test func damageIsToldOfAsEver() throws {
    let vault = try device.create()
    try vault.add("one", [.secret("x")])
    try vault.fold()
    let first = try vault.catalog.read { $0.shared.segments[0].stream.extents[0].block }
    try device.files.flipByte(of: vault.heap.path(of: first), at: 40)
    let notices = Notices()
    #expect(try focused(on: "one", notices.monitor).text(in: "one") == "x")
    #expect(notices.all.count { $0.contains("damaged") } == 1)
  }
}
