import CofferBlocks
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferKit

struct PasswordTests {
  @Test func aNewPasswordIsSentAtOnceAndTheOtherDeviceWaitsWithItsWork() throws {
    let pair = try Pair()
    try pair.b.add("sent before", [.secret("b")])
    try pair.b.sync(pair.remote)
    let report = try pair.a.changeKey(by: ChangePassword(to: Password("second")), at: [pair.remote])
    #expect(
      try report.sent == ["remote"] && report.warnings == []
        && pair.a.text(in: "sent before") == "b")
    #expect(failure { try pair.newcomer() }?.kind == .wrongPassword)
    try pair.b.add("unsent", [.secret("b")])
    let files = pair.remote.files
    #expect(try pair.b.sync(pair.remote).problems == [.outdated] && pair.remote.files == files)
    #expect(
      failure { try pair.b.changeKey(by: ChangePassword(to: Password("third"))) } == .outdated)
    #expect(failure { try pair.b.follow("guess", at: pair.remote) }?.kind == .wrongPassword)
    try pair.b.follow("second", at: pair.remote)
    try pair.meet()
    #expect(failure { try pair.devices[1].unlock() }?.kind == .wrongPassword)
    #expect(try pair.newcomer(password: "second").text(in: "unsent") == "b")
    #expect(pair.notices.all == [] && pair.remote.files.keys.count { $0.hasPrefix("header-") } == 2)
  }

  @Test func aChangeOfKeyReadsAndWritesNoFile() throws {
    func sent(withFile size: Int) throws -> Int {
      let pair = try Pair()
      try pair.a.put(noise(size), at: "film")
      try pair.a.sync(pair.remote)
      let blocks = try pair.a.blocks(of: "film")
      // Nothing can have read what is not there.
      for block in blocks { try pair.devices[0].files.delete(pair.a.heap.path(of: block)) }
      let report = try pair.a.changeKey(
        by: ChangePassword(to: Password("second")), at: [pair.remote])
      #expect(try report.sent == ["remote"] && pair.a.blocks(of: "film") == blocks)
      return report.reports[0].sent
    }
    #expect(try sent(withFile: 10_000) == sent(withFile: 500_000))
  }

  @Test func oneSignStopsEveryRemoteAndIsRemembered() throws {
    let (pair, other) = (try Pair(), TestRemote("other"))
    try pair.b.add(other)
    try pair.b.sync(other)
    let before = pair.remote.files
    try pair.a.changeKey(by: ChangePassword(to: Password("second")), at: [pair.remote])
    try pair.b.add("b", [.secret("b")])
    var options = SyncOptions()
    options.targets = ["other"]
    let files = other.files
    #expect(
      try Sync(options).run(in: pair.b, through: [pair.remote, other].connector).map(\.lag) == [
        .key
      ])
    pair.remote.files = before
    let again = try pair.devices[1].unlock()
    #expect(try again.sync(pair.remote).lag == .key && again.sync(other).lag == .key)
    #expect(other.files == files && pair.remote.files == before)
  }

  @Test func afterARotationTheOldKeysOpenNothingNew() throws {
    var pair = try Pair()
    let (stale, old) = (try pair.devices[0].unlock(), pair.devices[0].copy())
    let content = try pair.a.blocks(of: "Pictures/photo")
    pair.a = try pair.a.rotateKey(newPassword: Password("second"))
    let before = Set(try pair.a.heap.names())
    try pair.a.put(noise(20_000), at: "new")
    try pair.a.edit("mail", [.secret("newer")])
    #expect(try pair.a.blocks(of: "Pictures/photo") == content)
    let written = Set(try pair.a.heap.names()).subtracting(before)
    #expect(written.count >= 4)
    #expect(written.allSatisfy { stale.storage.keys.recognize($0, as: BlockKind.allCases) == nil })
    #expect(failure { try stale.paths() } == .rekeyed)

    // The old copy's slots and root, laid over the store, neither open it nor harm it.
    try pair.devices[0].overlay(old)
    #expect(failure { try pair.devices[0].unlock() }?.kind == .wrongPassword)
    let vault = try pair.devices[0].unlock("second")
    #expect(
      try vault.text(in: "mail") == "newer" && vault.bytes(of: "Pictures/photo") == Pair.photo)
  }

  @Test func anotherDeviceFollowsARotationWithItsOwnChanges() throws {
    var pair = try Pair()
    try pair.b.edit("mail", [.field("notes", "under the old key")])
    try pair.b.sync(pair.remote)
    pair.a = try pair.a.rotateKey(newPassword: Password("second"))
    try pair.a.add("new", [.secret("new")])
    try pair.a.sync(pair.remote)
    #expect(try pair.a.text(of: "notes", in: "mail") == "first")
    let files = pair.remote.files
    let report = try pair.b.sync(pair.remote)
    #expect(report.lag == .key && !report.isDone && pair.remote.files == files)
    pair.b = try pair.b.follow("second", at: pair.remote)
    #expect(try pair.b.sync(pair.remote).problems == [])
    try pair.meet()
    #expect(try pair.a.text(of: "notes", in: "mail") == "under the old key")
    #expect(failure { try pair.newcomer() }?.kind == .wrongPassword)
    #expect(try pair.newcomer(password: "second").summary() == pair.a.summary())
  }

  @Test func twoRotationsAtOnceEndInOneKey() throws {
    var pair = try Pair()
    pair.a = try pair.a.rotateKey(newPassword: Password("from a"))
    pair.b = try pair.b.rotateKey(newPassword: Password("from b"))
    try pair.a.add("a", [.secret("a")])
    try pair.b.add("b", [.secret("b")])
    try pair.a.sync(pair.remote)
    #expect(try pair.b.sync(pair.remote).isDone)
    // Each has taken the remote back once, and neither stops the other.
    try pair.a.sync(pair.remote)
    #expect(try pair.b.sync(pair.remote).hasRival && pair.a.sync(pair.remote).hasRival)
    pair.b = try pair.b.follow("from a", at: pair.remote)
    #expect(try !pair.b.sync(pair.remote).hasOffer && pair.b.text(in: "a") == "a")
    #expect(try pair.a.sync(pair.remote).lag == .key)
    pair.a = try pair.a.follow("from a", at: pair.remote)
    try pair.meet()
    #expect(try pair.devices[0].unlock("from a").text(in: "b") == "b")
    #expect(try pair.newcomer(password: "from a").text(in: "a") == "a")
  }

  @Test(arguments: [true, false])
  func aRotationThatIsCutShortLeavesOnePasswordAndAllItems(triesNewFirst: Bool) throws {
    let pair = try Pair()
    let before = try pair.a.summary()
    for step in stride(from: triesNewFirst ? 0 : 1, to: .max, by: 2) {
      let device = pair.devices[0].copy()
      let vault = try device.unlock()
      device.files.inject(.powerCut, atStep: device.files.steps + step)
      _ = try? vault.rotateKey(newPassword: Password("second"))
      let next = device.afterPowerCut(.seeded(step))
      let passwords =
        triesNewFirst ? ["second", TestDevice.password] : [TestDevice.password, "second"]
      let working = passwords.filter { (try? next.unlock($0)) != nil }
      try #require(working.count == 1, "step \(step)")
      try next.unlock(working[0]).edit("mail", [.addTag("later")])
      #expect(try next.unlock(working[0]).summary() == before, "step \(step)")
      if !device.files.faultFired { return #expect(working == ["second"]) }
    }
  }
}
