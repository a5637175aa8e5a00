import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Glibc
import Synchronization
import Testing

@testable import CofferKit

struct AutoBackupTests {
  static let day = 86_400

  let device = TestDevice()
  let vault: Vault

  init() throws {
    vault = try device.create()
    try vault.add("mail", [.secret("secret")])
    try vault.put(noise(20_000), at: "film")
  }

  var files: Set<String> { Self.files(on: device) }

  static func files(on device: TestDevice) -> Set<String> {
    Set(device.files.paths(under: "/usb").map(\.description))
  }

  @discardableResult
  func start(keeping: Int = 2) throws -> String {
    try vault.backUpAutomatically(to: "/usb", keeping: keeping).file
  }

  @discardableResult
  func nextDay(_ vault: Vault? = nil) throws -> String {
    device.clock.advance(seconds: Self.day)
    return try #require(try (vault ?? self.vault).backUpIfDue()).file
  }

  func concerns(_ vault: Vault? = nil) throws -> [Copies.Concern.Kind] {
    try (vault ?? self.vault).copies().concerns.map(\.kind).filter { $0 != .onlyCopy }
  }

  @Test func oneIsWrittenWhenDueAndTheOldestGoes() throws {
    let first = try start()
    device.clock.advance(seconds: Self.day - 1)
    #expect(try vault.backUpIfDue() == nil && files == [first])
    let later = try [nextDay(), nextDay(), nextDay()]
    #expect(files == Set(later.suffix(2)))
    #expect(try vault.copies().lastBackup?.instant.seconds == device.clock.now.seconds)
    try vault.stopBackingUpAutomatically()
    device.clock.advance(seconds: 9 * Self.day)
    #expect(try vault.backUpIfDue() == nil && vault.copies().schedule == nil)
    #expect(try [start(), later[2]] == files)
  }

  @Test func namingTheFolderAgainKeepsAsManyAsBefore() throws {
    try vault.backUpAutomatically(to: "/usb", everySeconds: 60, keeping: 30)
    try vault.backUpAutomatically(to: "/usb")
    let schedule = try #require(try vault.copies().schedule)
    #expect([schedule.seconds, schedule.keep, schedule.archives] == [60, 30, 2])
  }

  @Test func nothingOfAnotherVaultDeviceOrPersonGoes() throws {
    let hidden = try device.store.addVault(password: Password("hidden"), at: [vault.keyed])
    let theirs = try hidden.backUpAutomatically(to: "/usb", keeping: 1).file
    let (replaced, linked, copied) = (try start(keeping: 3), try nextDay(), try nextDay())
    try vault.backUp(to: replaced, replacing: true)
    try device.files.put(device.files.contents(of: FilePath(copied)), at: "/usb/kept.coffer")
    try device.files.put(device.files.contents(of: FilePath(linked)), at: "/moved")
    try device.files.delete(FilePath(linked))
    try device.files.putLink(at: FilePath(linked), to: "/moved")
    let newest = try start(keeping: 1)
    #expect(files.subtracting([linked]) == [theirs, replaced, "/usb/kept.coffer", newest])
    #expect(try device.files.exists(FilePath(linked)))

    // A copy of the store on another device, with the same disk.
    let other = device.copy()
    try other.files.delete("/state")
    try other.store.remember(vault.secretKey)
    other.clock.advance(seconds: Self.day)
    #expect(try other.unlock().backUpIfDue() == nil)
    let own = try other.unlock().backUpAutomatically(to: "/usb", keeping: 1).file
    #expect(Self.files(on: other) == files.union([own]))
  }

  @Test func aPowerCutCostsNoArchiveAndLeavesNoneThatIsNotKnown() throws {
    let old = try start(keeping: 1)
    device.clock.advance(seconds: Self.day)
    for step in stride(from: 0, to: .max, by: 2) {
      let cut = device.copy()
      let held = try cut.unlock()
      cut.files.inject(.powerCut, atStep: cut.files.steps + step)
      _ = try? held.backUpIfDue()
      let next = cut.afterPowerCut(.seeded(step))
      let (left, reopened) = (Self.files(on: next), try next.unlock())
      #expect((1...2).contains(left.count), "step \(step)")
      for file in left.subtracting([old]) {
        let archive = try reopened.openArchive(at: FilePath(file)) { Password("") }
        try archive.get(archive.list()) { _, _ in }
        #expect(!archive.isDamaged, "step \(step)")
      }
      next.clock.advance(seconds: Self.day)
      #expect(try [reopened.backUpIfDue()?.file ?? ""] == Self.files(on: next), "step \(step)")
      if !cut.files.faultFired { return #expect(step > 10) }
    }
  }

  @Test func aFullDiskKeepsTheOldOnesAndIsSpokenOf() throws {
    let old = try start(keeping: 1)
    device.files.capacity = device.files.usedBytes + (100 << 10)
    #expect(failure { try nextDay() }?.isOutOfSpace == true)
    #expect(try files == [old] && concerns() == [.backupFailing])
    device.files.capacity = nil
    #expect(try [nextDay()] == files && concerns() == [])
  }

  @Test func ifTheFirstCannotBeWrittenNothingIsSet() throws {
    device.files.capacity = device.files.usedBytes + (100 << 10)
    #expect(failure { try start() }?.isOutOfSpace == true)
    #expect(try vault.copies().schedule == nil && files.isEmpty)
    #expect(failure { try vault.backUpAutomatically(to: "/no/usb") }?.kind == .notFound)
    #expect(failure { try vault.backUpAutomatically(to: "/store/usb") }?.kind == .invalid)
    #expect(failure { try start(keeping: 0) }?.kind == .invalid)
  }

  @Test func aFailureAtAnyStepLeavesAnArchive() throws {
    let old = try start(keeping: 1)
    let saved = device.files.snapshot(under: "/usb")
    device.clock.advance(seconds: Self.day)
    var seen = 0
    for step in 0... {
      let ailing = device.copy()
      let held = try ailing.unlock()
      ailing.files.inject(.error(EIO), atStep: ailing.files.steps + step)
      let written = try? held.backUpIfDue()
      let left = Self.files(on: ailing)
      if written == nil, left == [old] { seen += 1 }
      #expect(left.contains { $0 != old } || ailing.files.snapshot(under: "/usb") == saved)
      if !ailing.files.faultFired { break }
    }
    #expect(seen > 2)
  }

  @Test func aDamagedStorePushesNoneOut() throws {
    let sound = try start(keeping: 1)
    let before = try vault.copies().lastBackup
    try device.files.delete(vault.heap.path(of: vault.blocks(of: "film")[0]))
    for _ in 0..<2 { #expect(failure { try nextDay() }?.kind == .damaged) }
    #expect(try files.count == 3 && files.contains(sound) && vault.backUpIfDue() == nil)
    #expect(try concerns() == [.backupFailing] && vault.copies().lastBackup == before)
    #expect(try vault.perform(Repair(acceptingLoss: false, from: FilePath(sound))).after.isSound)
    #expect(try [nextDay()] == files && concerns() == [])
  }

  @Test func anEmptiedVaultLeavesItsFullestArchive() throws {
    try start()
    let full = try nextDay()
    try vault.remove(["mail", "film"], purging: true)
    let later = try (0..<4).map { _ in try nextDay() }
    #expect(files == Set(later.suffix(2) + [full]))
    #expect(try vault.copies().notes.map { full.hasSuffix($0.prefix { $0 != " " }) } == [true])
  }

  @Test func aWrongClockNeitherStopsThemNorChangesTheirOrder() throws {
    try start()
    let today = device.clock.now
    device.clock.now = today.adding(seconds: 4000 * Int64(Self.day))
    let ahead = try #require(try vault.backUpIfDue()).file
    #expect(try vault.backUpIfDue() == nil && files.count == 2)
    device.clock.now = today
    let back = try #require(try vault.backUpIfDue()).file
    #expect(try files == [ahead, back] && vault.backUpIfDue() == nil)
    #expect(try [nextDay(), back] == files)
  }

  @Test func aDiskThatIsGoneIsWaitedFor() throws {
    try start()
    let disk = device.files.snapshot(under: "/usb")
    try device.files.delete("/usb")
    device.clock.advance(seconds: Self.day)
    #expect(try vault.backUpIfDue() == nil && !device.files.exists("/usb"))
    try device.files.putFolder("/usb")
    #expect(try vault.backUpIfDue() == nil && files.isEmpty && concerns() == [.backupWaiting])
    for (path, bytes) in disk { try device.files.put(bytes, at: path) }
    #expect(try vault.backUpIfDue() != nil && files.count == 2 && concerns() == [])
  }

  @Test func newKeysLeadToAFreshOneAndAWordOnTheOlder() throws {
    try start(keeping: 9)
    try vault.changeKey(by: AddRecoveryPhrase(RecoveryPhrase()))
    #expect(try vault.backUpIfDue() != nil && vault.backUpIfDue() == nil)
    #expect(
      try vault.copies().notes == [
        "1 older archive in /usb does not open with the newer recovery phrase."
      ])
    try vault.changePassword(to: Password("second"))
    var changed = try device.unlock("second")
    let notices = Notices()
    changed.monitor = notices.monitor
    #expect(try changed.backUpIfDue() != nil && files.count == 3)
    #expect(
      notices.all.contains(
        "1 older archive in /usb needs the password that the vault had then."))
    try changed.changeKey(by: RevokeRecoveryPhrases(password: Password("second")))
    let revoked = try device.unlock("second")
    #expect(try revoked.backUpIfDue() != nil)
    #expect(try revoked.copies().notes.contains { $0.hasSuffix("phrase that has ended.") })
  }

  @Test func aStopLeavesNoFileAndIsNoFailure() throws {
    let old = try start()
    var held = vault
    let hasBegun = Mutex(false)
    held.monitor = Monitor(
      progress: { _, _ in hasBegun.withLock { $0 = true } },
      isCancelled: { hasBegun.withLock { $0 } })
    #expect(failure { try nextDay(held) }?.kind == .cancelled)
    #expect(try files == [old] && concerns() == [])
  }

  @Test func whatIsOverdueOrFailingIsSpokenOf() throws {
    #expect(try vault.copies().isOnlyCopy)
    try vault.backUp(to: "/by-hand")
    #expect(try vault.copies().isOnlyCopy && vault.copies().lastBackup != nil)

    let remote = TestRemote("rclone:cloud:vault")
    try vault.add(remote)
    #expect(try vault.copies().isOnlyCopy && concerns() == [.syncOverdue])
    try vault.sync(remote)
    #expect(try vault.copies().concerns == [] && vault.copies().lastSync != nil)
    device.clock.advance(seconds: 2 * Self.day)
    #expect(try concerns() == [])
    try vault.add("later", [.secret("later")])
    #expect(try concerns() == [.syncOverdue])
    try vault.perform(SetAutomaticSync(true, for: Name(remote.name)))
    try vault.perform(
      NoteSync(with: Name(remote.name), problem: CofferError(.failed, "It is full.")))
    #expect(try concerns() == [.syncFailing])
    device.clock.advance(seconds: 60)
    try vault.sync(remote)
    #expect(try concerns() == [])

    try start()
    device.clock.advance(seconds: 3 * Self.day)
    #expect(try concerns() == [.backupOverdue])
    try vault.stopBackingUpAutomatically()
    try vault.changeKey(by: AddRecoveryPhrase(RecoveryPhrase()))
    #expect(try concerns().contains(.earlierKeys))
  }
}
