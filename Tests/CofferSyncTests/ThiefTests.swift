import CofferBlocks
import CofferCrypto
import CofferKitTestSupport
import CofferLedger
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferKit
@testable import CofferSync

/// A has lost B.
struct ThiefTests {
  let pair: Pair

  init() throws { pair = try Pair() }

  @discardableResult
  func shutOut() throws -> KeyChangeReport {
    try pair.a.changeKey(by: ShutOutDevice(newPassword: Password("second")), at: [pair.remote])
  }

  func offers() throws -> [Offer] {
    try ListOffers().run(in: pair.a, through: [pair.remote].connector)
  }

  /// A block of the photo, sealed anew with other bytes where the photo's were.
  func forgedBlock() throws -> (name: BlockName, bytes: [UInt8]) {
    let name = try pair.b.blocks(of: "Pictures/photo")[0]
    let block = try #require(pair.b.storage.keys.recognize(name, as: [.data]))
    let bytes = pair.b.heap.geometry.seal(message: noise(100), as: block)
    try #require(pair.b.heap.geometry.isSound(bytes, as: block))
    return (name, bytes)
  }

  @Test func whatCameInSinceTheLastSyncIsShownAndWaits() throws {
    try pair.b.perform(RenameDevice(to: "laptop"))
    try pair.b.edit("mail", [.addURL("https://phish.example")])
    try pair.b.remove(["Pictures/photo"], purging: true)
    try pair.b.put(noise(30_000), at: "last work")
    let phrase = RecoveryPhrase()
    try pair.b.changeKey(by: AddRecoveryPhrase(phrase))
    try pair.b.sync(pair.remote)
    let before = try pair.a.summary()
    #expect(try shutOut().hasOffer && pair.a.summary() == before)
    let offer = try offers()[0]
    #expect(
      offer.changes.map { "\($0.kind) \($0.path) \($0.fields)" } == [
        "erased Pictures/photo []", "added last work []", "changed mail [\"urls\"]",
      ])
    #expect(offer.changes[2].device != nil)

    pair.devices[0].clock.advance(seconds: 40 * 86_400)
    for _ in 0..<2 { #expect(try pair.a.sync(pair.remote).hasOffer) }
    #expect(try pair.a.summary() == before && pair.a.conflicts().isEmpty)
    #expect(
      pair.notices.all.last?.hasPrefix("remote holds changes that were made under an earlier")
        == true)

    let report = try pair.a.sync(pair.remote) { $0.taking = offer.roots }
    #expect(
      try !report.hasOffer && report.kept == 1 && pair.a.bytes(of: "last work") == noise(30_000))
    #expect(try pair.a.perform(ListRecoveryPhrases()).isEmpty && offers().isEmpty)
    #expect(failure { try pair.copyOfRemote().store.recover(with: phrase) }?.kind == .wrongPassword)
  }

  @Test func whatComesAfterTheReviewIsNotTakenWithIt() throws {
    try pair.b.add("seen", [.secret("1")])
    try pair.b.sync(pair.remote)
    try shutOut()
    let offer = try offers()[0]
    try pair.b.add("unseen", [.secret("2")])
    try syncAsThief()
    try pair.a.sync(pair.remote) { $0.taking = offer.roots }
    #expect(try !pair.a.paths().contains("unseen"))
  }

  /// With the signs taken away for as long.
  func syncAsThief() throws {
    let signs = pair.a.storage.signs.own.map(\.path)
    let held = pair.remote.files.filter { signs.contains($0.key) }
    for path in signs { pair.remote.files[path] = nil }
    try pair.remote.put(try pair.b.catalog.read { $0.shared.remotes[0].header })
    try #require(try pair.b.sync(pair.remote).isDone)
    pair.remote.files.merge(held) { $1 }
  }

  @Test func aThiefWhoHasChangedTheKeyFirstStopsNobody() throws {
    let third = try pair.newcomer()
    try pair.b.changeKey(by: ShutOutDevice(newPassword: Password("thief's")), at: [pair.remote])
    #expect(try pair.a.sync(pair.remote).lag == .key && third.sync(pair.remote).lag == .key)
    #expect(try shutOut().warnings == [])
    try third.follow("second", at: pair.remote)
    #expect(try !third.sync(pair.remote).hasRival && pair.notices.all == [])
    try pair.b.changeKey(by: ShutOutDevice(newPassword: Password("again")), at: [pair.remote])
    try third.add("later", [.secret("1")])
    for vault in [third, pair.a] { #expect(try vault.sync(pair.remote).problems == []) }
    #expect(try pair.a.text(in: "later") == "1")
  }

  @Test func noSegmentOfAnEarlierKeyStaysInUse() throws {
    try pair.a.catalog.write { try $0.renew(segments: true) }
    try pair.meet()
    let old = try pair.a.catalog.read { $0.shared.segmentBlocks }
    try shutOut()
    try pair.b.follow("second", at: pair.remote)
    try pair.meet()
    for vault in [pair.a, pair.b, try pair.newcomer(password: "second")] {
      let blocks = try vault.catalog.read { $0.shared.segmentBlocks }
      #expect(!old.isEmpty && !blocks.isEmpty && blocks.isDisjoint(with: old))
    }
  }

  @Test func aBlockThatIsSealedAnewIsRefusedFoundAndReplaced() throws {
    try shutOut()
    let (name, bytes) = try forgedBlock()
    pair.remote.files[name.path] = bytes
    let device = TestDevice()
    let joined = try device.join(pair.remote, like: pair.a, password: "second")
    #expect(
      try joined.sync(pair.remote).problems.map(\.kind) == [.damaged] && !joined.heap.contains(name)
    )

    pair.remote.files[name.path] = bytes
    let copy = try pair.copyOfRemote().store.unlock(
      with: Password("second"), secretKey: pair.a.secretKey)
    #expect(try copy.verify().losses.map(\.item.path) == ["Pictures/photo"])
    #expect(try !copy.repair().after.isSound && copy.heap.contains(name))

    try pair.a.sync(pair.remote) { $0.checks = true }
    #expect(pair.notices.all.contains { $0.hasPrefix("remote has altered 1 of its blocks") })
    #expect(
      try joined.sync(pair.remote).problems == []
        && joined.bytes(of: "Pictures/photo") == Pair.photo)
  }

  @Test func aCopyOfTheRemoteTakesNothingFromAThiefsRoot() throws {
    try shutOut()
    try pair.b.edit("mail", [.secret("forged")])
    try syncAsThief()
    let copy = try pair.copyOfRemote().store.unlock(
      with: Password("second"), secretKey: pair.a.secretKey)
    #expect(try copy.text(in: "mail") == "old" && copy.verify().isSound)
  }

  @Test func aFoldersOldKeyOpensNothingInTheVault() throws {
    let (old, new) = (Password("old"), Password("new"))
    try pair.a.protect(folder: "Pictures", with: old)
    try pair.meet()
    try pair.b.unlock(folder: "Pictures", with: old)
    let (keys, blocks) = (pair.b.catalog.openKeys, try pair.b.blocks(of: "Pictures/photo"))
    try pair.b.add("Pictures/late", [.secret("late")])
    _ = try ChangeFolderPassword(of: "Pictures", from: old, to: new).run(
      in: pair.a, through: [pair.remote].connector)
    let envelopes = try pair.a.catalog.read {
      try $0.shared.entries.values.flatMap { try $0.record.envelopes }
    }
    #expect(!envelopes.isEmpty && envelopes.allSatisfy { $0.seal.lock.flatMap { keys[$0] } == nil })

    // The folder was open there, and is not now: its key must seal nothing more.
    #expect(try pair.b.sync(pair.remote).kept == 1)
    #expect(failure { try pair.b.add("Pictures/later", [.secret("x")]) }?.kind == .locked)
    #expect(failure { try pair.b.unlock(folder: "Pictures", with: old) }?.kind == .wrongPassword)
    try pair.b.unlock(folder: "Pictures", with: new)
    #expect(try pair.b.text(in: "Pictures/late") == "late" && pair.b.trash().isEmpty)
    #expect(try pair.b.blocks(of: "Pictures/photo") == blocks)
  }
}
