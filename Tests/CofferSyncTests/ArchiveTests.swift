import CofferBlocks
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferKit
@testable import CofferSync

struct ArchiveTests {
  static let own = "quartz meadow fiddle anchor plume"

  let device = TestDevice()
  let vault: Vault

  init() throws {
    vault = try device.create()
    try device.files.put(noise(3000), at: "/scan.pdf")
    try vault.add("Work/mail", [.secret("old"), .attach(file: "/scan.pdf")])
    try vault.edit("Work/mail", [.secret("new")])
    try vault.put(noise(200_000), at: "film")
    try vault.put([1], at: "binned")
    try vault.remove(["binned"])
    try vault.put([2], at: "Private/diary")
    try vault.protect(folder: "Private", with: Password("folder"))
  }

  func archive(withDeviceOnly: Bool = false) throws -> [UInt8] {
    var bytes: [UInt8] = []
    #expect(
      try vault.perform(
        WritePortableArchive(under: Password(Self.own), withDeviceOnly: withDeviceOnly)
      ) { bytes += $0 }
      .isSound)
    return bytes
  }

  func open(_ bytes: [UInt8], on device: TestDevice, password: String = own) throws
    -> ArchiveReader
  {
    try device.files.put(bytes, at: "/archive")
    let given = { Password(password) }
    let secrets = ArchiveSecrets(filePassword: given, password: given, words: nil)
    return try device.store.openArchive(at: "/archive", with: secrets).reader
  }

  @discardableResult
  func restore(_ bytes: [UInt8], on device: TestDevice, present: String = TestDevice.password)
    throws -> Restoration
  {
    try device.store.restore(
      open(bytes, on: device),
      RestorePasswords(present: { Password(present) }, new: { _ in Password("chosen") }))
  }

  @Test func everythingTravelsToAMissingStore() throws {
    var other = TestDevice()
    other.adjust = { $0.roomCount = 3 }
    let done = try restore(archive(), on: other)
    #expect(done.way == .installed && done.failures == [])
    let restored = try other.unlock()
    #expect(try restored.paths() == ["Private", "Work", "Work/mail", "film"])
    for each in [vault, restored] { try each.unlock(folder: "Private", with: Password("folder")) }
    #expect(try restored.summary() == vault.summary())
    #expect(
      try restored.history(of: "Work/mail", reveal: true)
        == vault.history(of: "Work/mail", reveal: true))
    #expect(try restored.verify().isSound && restored.secretKey.words == vault.secretKey.words)
    #expect(try restored.room().size == 3 * 16 << 10 && restored.room().standing == .ordinary)
  }

  @Test func aWrongPasswordIsRefusedByThePreambleAlone() throws {
    let start = Array(try archive().prefix(Preamble.size))
    #expect(
      failure { try open(start, on: TestDevice(), password: "guess") }?.kind == .wrongPassword)
    #expect(failure { try open(start, on: TestDevice()) }?.kind == .damaged)
    #expect(failure { try open(noise(5000), on: TestDevice()) }?.kind == .invalid)
  }

  @Test func itsSizeSaysLittle() throws {
    let size = try archive().count
    try vault.put(noise(20_000), at: "more")
    #expect(try archive().count == size)
    for count in [1, 16, 17, 255, 257, 1000, 123_456] {
      #expect((count...count + max(15, count / 8)).contains(paddedCount(count)))
    }
    #expect(Set((1024..<2048).map(paddedCount)).count == 9)
  }

  @Test func deletedItemsComeBackAndLaterChangesStay() throws {
    let bytes = try archive()
    try vault.remove(["film"], purging: true)
    try vault.compact()
    try vault.remove(["Work"], recursively: true)
    try vault.add("later", [.secret("later")])
    try vault.changePassword(to: Password("second"))
    let done = try restore(bytes, on: device, present: "second")
    #expect(done.way == .merged && done.returned == ["Restored/Work/mail", "Restored/film"])
    #expect(try vault.bytes(of: "Restored/film") == noise(200_000))
    #expect(try vault.text(in: "later") == "later" && vault.verify().isSound)
    #expect(failure { try device.unlock() }?.kind == .wrongPassword)
    let paths = try vault.paths()
    #expect(try restore(bytes, on: device, present: "second").returned == [])
    #expect(try vault.paths() == paths)
  }

  @Test func anArchiveFromBeforeARotationStillMerges() throws {
    let bytes = try archive()
    let rotated = try vault.rotateKey(newPassword: Password("second"))
    try rotated.remove(["film"], purging: true)
    #expect(try restore(bytes, on: device, present: "second").returned == ["Restored/film"])
    #expect(try device.unlock("second").bytes(of: "Restored/film") == noise(200_000))
  }

  @Test func anotherStoreGainsAVaultAndLosesNothing() throws {
    let other = TestDevice()
    try other.create("theirs").put(noise(9000), at: "own")
    let before = other.files.snapshot(under: TestDevice.folder)
    #expect(try restore(archive(), on: other).way == .added)
    #expect(try other.unlock("chosen").paths() == vault.paths())
    let after = other.files.snapshot(under: TestDevice.folder)
    #expect(before.allSatisfy { after[$0.key] == $0.value })
  }

  @Test func aDeviceArchiveNeedsTheDeviceAndThePassword() throws {
    _ = try vault.perform(
      AddItem("here", type: .login, [.secret("here")], keeping: .deviceOnly, replacing: false))
    var bytes: [UInt8] = []
    #expect(try vault.perform(WriteDeviceArchive()) { bytes += $0 }.isSound)
    let stranger = TestDevice()
    try stranger.create()
    #expect(failure { try open(bytes, on: stranger) }?.kind == .locked)
    #expect(try open(bytes, on: device).inventory.keys == nil)
    #expect(failure { try restore(bytes, on: device, present: "guess") }?.kind == .wrongPassword)
    try device.files.delete(TestDevice.folder)
    #expect(try restore(bytes, on: device).failures == [])
    #expect(try device.unlock().item(at: "here").isDeviceOnly)
  }

  @Test(arguments: [true, false])
  func deviceOnlyItemsGoOnlyWhenAskedAndFadingOnesNever(isAsked: Bool) throws {
    for (title, keeping) in [
      ("here", Keeping.deviceOnly), ("too", .deviceOnly),
      ("fading", .fading(vault.now.adding(seconds: 3600))),
    ] {
      _ = try vault.perform(
        PutStream(at: ItemPath(names: [Name(title)]), keeping: keeping, ifTaken: .refuse),
        from: source(of: noise(20_000)[...]))
    }
    let other = TestDevice()
    try restore(archive(withDeviceOnly: isAsked), on: other)
    let restored = try other.unlock()
    #expect(
      try restored.items().filter(\.isDeviceOnly).map(\.path) == (isAsked ? ["here", "too"] : []))
    #expect(try restored.verify().isSound)
  }

  @Test func damageCostsOnlyWhatLayThereAndIsNamed() throws {
    let bytes = try archive()
    var losses = 0
    for offset in [3, bytes.count - 3]
      + Array(stride(from: 500, to: bytes.count, by: Preamble.sealedChunkSize))
    {
      var spoilt = bytes
      let other = TestDevice()
      spoilt[offset] ^= 1
      let done = try restore(spoilt, on: other)
      let found = try other.unlock().verify()
      #expect(found.isCatalogWhole && done.failures.count == found.losses.count, "at \(offset)")
      for loss in found.losses {
        #expect(done.failures.contains { $0.description.contains("'\(loss.item.path)'") })
      }
      #expect(try other.unlock().text(in: "Work/mail") == "new")
      losses += found.losses.count
    }
    #expect(losses > 0)
    let cut = TestDevice()
    #expect(try restore(Array(bytes.prefix(3 * Preamble.sealedChunkSize)), on: cut).failures != [])
    #expect(try cut.unlock().text(in: "Work/mail") == "new")
  }

  @Test func contentThatAnArchiveNeverHadIsNamedAndLeftToTheNextSync() throws {
    let pair = try Pair()
    try pair.a.put(noise(30_000), at: "late")
    try pair.a.sync(pair.remote)
    try pair.a.heap.remove(pair.a.blocks(of: "late"), durably: true)
    var bytes: [UInt8] = []
    _ = try pair.a.perform(WritePortableArchive(under: Password(Self.own), withDeviceOnly: false)) {
      bytes += $0
    }
    for device in [TestDevice(), pair.devices[1]] {
      let failures = try restore(bytes, on: device).failures
      #expect(failures.map { $0.description.hasPrefix("'late' is damaged") } == [true])
    }
    #expect(try pair.b.sync(pair.remote).problems == [])
    #expect(try pair.b.bytes(of: "late") == noise(30_000))
  }

  @Test func readingBackFindsAnyAlteredByte() throws {
    var bytes: [UInt8] = []
    let backup = try vault.perform(
      WritePortableArchive(under: Password(Self.own), withDeviceOnly: false)
    ) { bytes += $0 }
    func readBack() throws {
      try ArchiveReader.readBack(device.files.open("/archive"), Monitor()) { _ in
        try #require(backup.key)
      }
    }
    try device.files.put(bytes, at: "/archive")
    try readBack()
    for offset in [0, bytes.count / 2, bytes.count - 200, bytes.count - 1] {
      try device.files.put(bytes, at: "/archive")
      try device.files.flipByte(of: "/archive", at: offset)
      #expect(failure(of: readBack)?.kind == .failed)
    }
  }

  @Test(arguments: [true, false])
  func anInterruptedRestoreCanBeRunAgain(hasStore: Bool) throws {
    let (bytes, start) = (try archive(), TestDevice())
    if hasStore { try start.create("theirs").add("own", [.secret("own")]) }
    for step in stride(from: 0, to: .max, by: hasStore ? 11 : 67) {
      let other = start.copy()
      let archive = try open(bytes, on: other)
      other.files.inject(.powerCut, atStep: other.files.steps + step)
      _ = try? other.store.restore(
        archive, RestorePasswords(present: { Password("") }, new: { _ in Password("chosen") }))
      let next = other.afterPowerCut(.seeded(step))
      #expect(try restore(bytes, on: next).failures == [], "step \(step)")
      let restored = try next.unlock(hasStore ? "chosen" : TestDevice.password)
      #expect(try restored.paths() == vault.paths() && restored.verify().isSound, "step \(step)")
      if hasStore { #expect(try next.unlock("theirs").paths() == ["own"]) }
      if !other.files.faultFired { return #expect(step > 0) }
    }
  }

  @Test func repairGetsBlocksBackEvenAfterACompaction() throws {
    for number in 0..<4 {
      try vault.put(noise(500, seed: number), at: ItemPath(names: [Name("\(number)")]))
    }
    let (bytes, before) = (try archive(), try vault.blocks(of: "2"))
    try vault.compact()
    #expect(try vault.blocks(of: "2") != before)
    for name in try [vault.blocks(of: "2")[0], vault.blocks(of: "film")[0]] {
      try device.files.delete(vault.heap.path(of: name))
    }
    let report = try Repair(acceptingLoss: false).run(in: vault, from: [open(bytes, on: device)])
    #expect(report.before.losses.count >= 5 && report.after.isSound)
    #expect(try vault.bytes(of: "2") == noise(500, seed: 2))
  }
}
