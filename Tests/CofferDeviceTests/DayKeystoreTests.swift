import CofferCrypto
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferDevice

/// Day keys in the real keystores.
struct DayKeystoreTests {
  let clock = ManualClock()

  func keys(_ device: Device, _ kind: KeystoreKind? = nil, on files: (any FileLayer)? = nil)
    -> DayKeys
  {
    DayKeys(device.settings(kind), files: files ?? device.files, clock: clock)
  }

  func indexCount(_ device: Device) throws -> Int {
    try device.tpm.run("tpm2_getcap", "handles-nv-index").split(separator: "\n").count
  }

  @Test(arguments: KeystoreKind.allCases)
  func racersShareOneChainAndLeaveOneLink(kind: KeystoreKind) throws {
    let device = try Device(with: kind)
    let (settings, clock, deadline) = (device.settings(kind), clock, clock.after(3 * day))
    let made = try race(3) { _ in
      try DayKeys(settings, files: DiskFiles(), clock: clock).key(fadingAt: deadline)
    }
    #expect(made.allSatisfy { $0 == made[0] })
    clock.advance(seconds: 2 * day)
    let found = try race(4) { racer in
      let keys = DayKeys(settings, files: DiskFiles(), clock: clock)
      if racer > 0 { try keys.advanceUnasked() }
      return try keys.key(chain: made[0].chain, deadline: deadline)
    }
    #expect(found.allSatisfy { $0 == made[0].key })
    #expect(try keys(device).linkDays() == [[clock.now.day]])
    #expect(keys(device).findings()[0].level == (kind == .tpm ? .ok : .warning))
  }

  @Test(arguments: [KeystoreKind.tpm, .secretService])
  func timeIsAcceptedWhileTheKeystoreIsAway(kind: KeystoreKind) throws {
    let device = try Device(with: kind)
    let (soon, late) = (clock.after(hour), clock.after(5 * day))
    let (chain, key) = try keys(device).key(fadingAt: late)
    device.tpm?.stop()
    device.keyring?.stop()
    clock.advance(seconds: 600)
    #expect(try keys(device).advanceUnasked() == .current)
    clock.advance(seconds: day)
    #expect(throws: (any Error).self) { try keys(device).advanceUnasked() }
    #expect(throws: (any Error).self) { try keys(device).key(chain: chain, deadline: late) }
    #expect(try keys(device).key(chain: chain, deadline: soon) == nil)
    #expect(keys(device).findings()[0].level == .problem)
    try device.tpm?.start()
    try device.keyring?.start()
    keys(device).advanceInPassing()
    #expect(try keys(device).linkDays() == [[soon.day]])
    clock.advance(seconds: 60)
    keys(device).advanceInPassing()
    #expect(try keys(device).linkDays() == [[clock.now.day]])
    #expect(try keys(device).key(chain: chain, deadline: late) == key)
  }

  @Test func withATPMAnOldStateFolderRevivesNothing() throws {
    let (device, files) = (try Device(with: .tpm), SimulatedFiles())
    try device.tpm.run("tpm2_nvdefine", "0x1800001", "--size", "32")
    let (start, deadline) = (clock.now, clock.after(hour))
    let (chain, _) = try keys(device, on: files).key(fadingAt: deadline)
    let home = try #require(keys(device, on: files).record.load()[chain]).home
    let link = try #require(keys(device).withShelf(of: chain, at: home) { try $0.earliest() })
    let old = files.copy()
    try device.lockOut()
    clock.advance(seconds: 2 * day)
    #expect(try keys(device, on: files).advanceUnasked() == .moved)
    #expect(try indexCount(device) == 2)

    guard case .tpm(_, let authorization) = home else { throw DayKeyError.missing }
    let (traffic, next) = (try device.tpm.traffic(), link.advanced(to: clock.now.day))
    #expect(traffic.includes(chain.encoded) && !traffic.includes(authorization))
    for secret in [link.secret.plain, next.secret.plain] {
      #expect(!traffic.includes(secret) && !old.snapshot().values.contains { $0.includes(secret) })
    }
    clock.now = start
    #expect(try keys(device, on: old).key(chain: chain, deadline: deadline) == nil)
    #expect(try keys(device, on: old).key(fadingAt: deadline).chain != chain)
  }

  @Test func anIndexThatWasNeverWrittenIsClearedAway() throws {
    let device = try Device(with: .tpm)
    let deadline = clock.after(5 * day)
    let (chain, key) = try keys(device).key(fadingAt: deadline)
    clock.advance(seconds: day)
    let label = Array("coffer-day-1".utf8) + chain.encoded + clock.now.day.encoded.suffix(4)
    try device.files.write(label, to: device.folder["label"])
    try device.tpm.run(
      "tpm2_nvdefine", "0x1800001", "--size", "32", "--policy", "\(device.folder["label"])")
    #expect(try keys(device).linkDays()[0].count == 2)
    try keys(device).advanceUnasked()
    #expect(try indexCount(device) == 1)
    #expect(try keys(device).key(chain: chain, deadline: deadline) == key)
  }

  @Test func aMoveCarriesTheChain() throws {
    let device = try Device(with: .tpm, .secretService)
    let deadline = clock.after(day)
    let (chain, key) = try keys(device).key(fadingAt: deadline)
    for target in [KeystoreKind.secretService, .file, .tpm, .file, .secretService, .tpm] {
      let old = try #require(keys(device).record.load()[chain]).home
      try device.keys().move(to: target)
      #expect(try keys(device).key(fadingAt: deadline) == (chain, key))
      #expect(try keys(device).withShelf(of: chain, at: old) { try $0.days() } == [])
    }
  }

  @Test func aMoveSurvivesACrashAtEveryStep() throws {
    let (device, start) = (try Device(with: .secretService), SimulatedFiles())
    let deadline = clock.after(day)
    try DeviceKeys(device.settings(), files: start).switchWithoutCopying(to: .file)
    for step in 0... {
      // The keyring is not simulated, so each round has a chain of its own.
      let files = start.copy()
      let (chain, key) = try keys(device, on: files).key(fadingAt: deadline)
      files.inject(.powerCut, atStep: files.steps + step)
      try? keys(device, on: files).move(to: .secretService)
      guard files.faultFired else { break }
      let after = files.afterPowerCut(.seeded(step))
      #expect(try keys(device, on: after).key(chain: chain, deadline: deadline) == key)
      try keys(device, on: after).move(to: .secretService)
      #expect(try keys(device, on: after).key(chain: chain, deadline: deadline) == key)
      #expect(after.paths(under: "/state/day-keys/links").isEmpty)
    }
  }

  @Test func goesOnAfterTheTPMIsReplaced() throws {
    let device = try Device(with: .tpm)
    let deadline = clock.after(5 * day)
    let (chain, key) = try keys(device).key(fadingAt: deadline)
    let old = device.tpm
    device.tpm = try SoftwareTPM()
    clock.advance(seconds: day)
    #expect(throws: TPMError.otherTPM) { try keys(device).advanceUnasked() }
    try device.keys().switchWithoutCopying(to: .tpm)
    #expect(try keys(device).advanceUnasked() == .current)
    #expect(try keys(device).key(fadingAt: deadline).chain != chain)
    device.tpm = old
    try device.keys().switchWithoutCopying(to: .tpm)
    #expect(try keys(device).advanceUnasked() == .moved)
    #expect(try keys(device).key(chain: chain, deadline: deadline) == key)
  }
}
