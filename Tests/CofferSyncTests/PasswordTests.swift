import CofferBlocks
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferKit

struct PasswordTests {
  @Test func aNewPasswordReachesTheRemoteAndTheOtherDevice() throws {
    var pair = try Pair()
    try pair.a.changePassword(to: Password("second"))
    try pair.a.sync(pair.remote)
    #expect(failure { try pair.newcomer() }?.kind == .wrongPassword)
    try pair.b.add("b", [.secret("b")])
    let report = try pair.b.sync(pair.remote)
    #expect(report.lag == .password && report.isDone && report.problems.count == 1)
    #expect(failure { try pair.newcomer() }?.kind == .wrongPassword)
    #expect(failure { try pair.b.follow("guess", at: pair.remote) }?.kind == .wrongPassword)
    pair.b = try pair.b.follow("second", at: pair.remote)
    try pair.meet()
    #expect(failure { try pair.devices[1].unlock() }?.kind == .wrongPassword)
    #expect(
      try pair.devices[1].unlock("second").summary() == pair.newcomer(password: "second").summary())
  }

  @Test func afterARotationTheOldKeysOpenNothingNew() throws {
    var pair = try Pair()
    let (stale, old) = (pair.a, pair.devices[0].copy())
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
    #expect(try pair.b.sync(pair.remote).lag == .key)
    pair.b = try pair.b.follow("from a", at: pair.remote)
    try pair.b.sync(pair.remote)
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

  @Test func aRecoveryPhraseReachesEveryStoreAndSoDoesItsEnd() throws {
    var pair = try Pair()
    let phrase = RecoveryPhrase()
    try pair.a.perform(SetRecoveryPhrase(phrase))
    pair.a = try pair.a.rotateKey(newPassword: Password("second"))
    try pair.a.sync(pair.remote)
    pair.b = try pair.b.follow("second", at: pair.remote)
    try pair.meet()
    let bare = TestDevice()
    for (path, bytes) in pair.remote.files {
      try bare.files.put(bytes, at: TestDevice.folder.appending(path))
    }
    for device in pair.devices + [bare] {
      #expect(try device.copy().store.recover(with: phrase).summary() == pair.a.summary())
    }
    let backup = pair.devices[0].copy()
    try pair.a.perform(SetRecoveryPhrase(nil))
    try pair.meet()
    try pair.devices[0].overlay(backup)
    for device in pair.devices {
      #expect(failure { try device.store.recover(with: phrase) }?.kind == .wrongPassword)
    }
  }
}
