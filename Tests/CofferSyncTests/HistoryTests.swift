import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferKit

struct HistoryTests {
  private func passwords(of path: ItemPath, in vault: Vault) throws -> Set<String> {
    try Set(
      vault.history(of: path, reveal: true).flatMap(\.fields).filter { $0.name == "password" }.map {
        String(decoding: $0.value ?? [], as: UTF8.self)
      })
  }

  @Test(arguments: [false, true])
  func aForgettingReachesEachDeviceWhichKeepsACopyAndItsOwnEdit(isLocked: Bool) throws {
    var pair = try Pair()
    try pair.a.move(["mail"], to: "F/")
    if isLocked {
      try pair.a.protect(folder: "F", with: Password("folder password"))
      try pair.meet()
      pair.a = try pair.a.proceed(OpenFolders(with: Password("folder password")))
      pair.b = try pair.b.proceed(OpenFolders(with: Password("folder password")))
    }
    try pair.meet()
    try pair.a.edit("F/mail", [.secret("new")])
    try pair.a.forgetHistory(of: "F/mail")
    try pair.b.edit("F/mail", [.field("notes", "second")])
    #expect(try pair.meet().kept == 1)
    for vault in [pair.a, pair.b, try pair.newcomer()].prefix(isLocked ? 2 : 3) {
      #expect(try passwords(of: "F/mail", in: vault) == ["new"])
      #expect(try vault.text(of: "notes", in: "F/mail") == "second")
    }
    #expect(try pair.a.trash() == [])
    let kept = try #require(pair.b.trash(recursively: true).first)
    #expect(kept.keptBecause == .forgotten)
    try pair.b.restore(ItemPath(kept.id), to: "back")
    #expect(try pair.b.text(in: "back") == "old" && pair.b.text(in: "F/mail") == "new")
  }

  @Test func whatIsKeptOfAHistoryIsNotTakenForTheItem() throws {
    let pair = try Pair()
    try pair.a.edit("mail", [.secret("new")])
    try pair.a.forgetHistory(of: "mail")
    try pair.meet()
    try pair.b.edit("mail", [.secret("newest")])
    try pair.b.remove(["mail"])
    #expect(try Set(pair.b.trash().map(\.id)).count == 2)
    try pair.b.restore("mail")
    #expect(try passwords(of: "mail", in: pair.b) == ["new", "newest"])
    try pair.meet()

    try pair.a.remove(["mail"], purging: true)
    try pair.meet()
    try pair.b.restore("mail")
    #expect(try pair.b.paths().filter { $0.hasPrefix("mail") } == ["mail"])
    try pair.b.restore("mail (earlier values)")
    #expect(try pair.b.text(in: "mail (earlier values)") == "old" && pair.b.trash() == [])
  }

  @Test func aValueInConflictIsNotForgotten() throws {
    let pair = try Pair()
    try pair.a.edit("mail", [.secret("a")])
    try pair.b.edit("mail", [.secret("b")])
    try pair.meet()
    #expect(try pair.a.forgetHistory(of: "mail") == 1 && pair.a.forgetHistory(of: "mail") == 0)
    #expect(try passwords(of: "mail", in: pair.a) == ["a", "b"])
    #expect(try pair.a.item(at: "mail").conflicts == ["password"])
  }

  @Test func anEditOfALongNoteSendsNoEarlierVersion() throws {
    let pair = try Pair()
    let sent = try (0..<12).map { number in
      let editor = number % 2 == 0 ? pair.a : pair.b
      try editor.sync(pair.remote)
      try editor.edit("mail", [.field("notes", String(repeating: "\(number % 10)", count: 20_000))])
      return try editor.sync(pair.remote).sent / pair.a.heap.geometry.blockSize
    }
    #expect(sent == Array(repeating: 6, count: 12))
    try pair.meet()
    #expect(try pair.newcomer().history(of: "mail").count == 13)
  }

  @Test func aFileThatHasOnlyMovedToAnotherBlockIsNoChange() throws {
    let pair = try Pair()
    for number in 0..<9 {
      try pair.a.put(noise(100, seed: number), at: "f\(number)")
      #expect(try pair.meet().changed == 1)
    }
    #expect(pair.devices[1].blocks.count <= pair.devices[0].blocks.count)
  }
}
