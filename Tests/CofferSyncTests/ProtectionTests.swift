import CofferBlocks
import CofferKitTestSupport
import CofferSystem
import Testing

@testable import CofferKit

struct ProtectionTests {
  let folderPassword = Password("folder")

  @Test func theRemoteHasNothingOfOtherVaultsOrOfLocalItems() throws {
    let pair = try Pair()
    let store = pair.devices[0].store
    let hidden = try store.addVault(password: Password("hidden"), at: store.keyedHeaders())
    try hidden.put(noise(40_000), at: "theirs")
    for (title, keeping) in [
      ("here", Keeping.deviceOnly), ("fading", .fading(pair.a.now.adding(seconds: 3600))),
    ] {
      _ = try pair.a.perform(
        PutStream(at: ItemPath(names: [Name(title)]), keeping: keeping, ifTaken: .refuse),
        from: source(of: noise(20_000)[...]))
    }
    try pair.a.sync(pair.remote)
    let sent = Set(pair.remote.files.keys.compactMap { BlockName(leading: $0) })
    let shared = Set(try pair.a.blocks(of: "Pictures/photo"))
    #expect(sent.intersection(try pair.a.heap.names()) == shared)
    #expect(sent.count == shared.count + 4)
    #expect(try pair.newcomer().paths() == ["Pictures", "Pictures/photo", "mail"])
  }

  @Test func aLockedFolderTravelsLocked() throws {
    let pair = try Pair()
    try pair.a.protect(folder: "Pictures", with: folderPassword)
    for vault in [pair.a, pair.b] { #expect(try vault.sync(pair.remote).problems == []) }
    #expect(try pair.b.paths() == ["Pictures", "mail"])
    try pair.b.unlock(folder: "Pictures", with: folderPassword)
    #expect(try pair.b.bytes(of: "Pictures/photo") == Pair.photo)
  }

  @Test func anEditNeverUndoesAMoveIntoALockedFolder() throws {
    let pair = try Pair()
    try pair.a.put([1], at: "Private/x")
    try pair.a.protect(folder: "Private", with: folderPassword)
    try pair.a.unlock(folder: "Private", with: folderPassword)
    try pair.a.move(["mail"], to: "Private/mail")
    try pair.a.lock()
    try pair.b.edit("mail", [.secret("meanwhile")])
    for vault in [pair.a, pair.b, pair.a] {
      #expect(try vault.sync(pair.remote).problems == [])
      #expect(try vault.paths() == ["Pictures", "Pictures/photo", "Private"])
    }
    for vault in [pair.a, pair.b] { try vault.unlock(folder: "Private", with: folderPassword) }
    try pair.meet()
    #expect(try pair.b.conflicts(reveal: true) == [])
    let history = try pair.b.history(of: "Private/mail", reveal: true)
    #expect(Set(history.map { ByteString($0.fields[0].value ?? []).text }) == ["meanwhile", "old"])
    #expect(try pair.a.text(in: "Private/mail") == "meanwhile")
    #expect(try pair.b.paths().filter { $0.hasSuffix("mail") } == ["Private/mail"])
  }

  @Test func anEditNeverUndoesAMoveToOneDevice() throws {
    let pair = try Pair()
    _ = try pair.a.perform(EditItem("mail", [], keeping: .deviceOnly))
    try pair.b.edit("mail", [.field("pin", "1234")])
    for vault in [pair.a, pair.b, pair.a, pair.b] {
      #expect(try vault.sync(pair.remote).problems == [])
    }
    #expect(try pair.b.paths() == ["Pictures", "Pictures/photo"])
    #expect(try pair.a.text(of: "pin", in: "mail") == "1234")
    #expect(try pair.a.item(at: "mail").isDeviceOnly)
  }

  @Test func whatIsAddedToAFolderFollowsItUnderALock() throws {
    let pair = try Pair()
    try pair.a.put([1], at: "Pictures/Trip/one")
    try pair.meet()
    try pair.a.protect(folder: "Pictures", with: folderPassword)
    try pair.b.put([2], at: "Pictures/Trip/two")
    for vault in [pair.a, pair.b, pair.a] { try vault.sync(pair.remote) }
    #expect(try pair.a.paths() == ["Pictures", "mail"])
    try pair.a.unlock(folder: "Pictures", with: folderPassword)
    #expect(try pair.a.bytes(of: "Pictures/Trip/two") == [2])
    #expect(
      try pair.a.catalog.read {
        $0.tree.protection(of: try $0.item("Pictures/Trip/two").id).lock != nil
      })
  }

  @Test func aPurgedLockedFolderComesBackForAnItemAddedElsewhere() throws {
    let pair = try Pair()
    try pair.a.protect(folder: "Pictures", with: folderPassword)
    for vault in [pair.a, pair.b] {
      try vault.sync(pair.remote)
      try vault.unlock(folder: "Pictures", with: folderPassword)
    }
    try pair.a.remove(["Pictures"], recursively: true, purging: true)
    try pair.b.put([2], at: "Pictures/new")
    for vault in [pair.a, pair.b, pair.a] { try vault.sync(pair.remote) }
    try pair.a.unlock(folder: "Pictures", with: folderPassword)
    #expect(try pair.a.paths() == ["Pictures", "Pictures/new", "mail"])
  }
}
