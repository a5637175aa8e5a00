import CofferCrypto
import CofferSystem
import CofferTestSupport
import Synchronization
import Testing

@testable import CofferDevice

/// A reader on which root has enrolled the finger "mine", and a store that uses it.
struct EnrolledReader {
  let reader: VirtualReader
  var settings: DeviceSettings
  private(set) var secret = SecretBytes(copying: [])

  init() throws {
    reader = try VirtualReader()
    settings = DeviceSettings(
      stateFolder: reader.bus.folder["state"], fingerprintSocket: reader.socket)
    try reader.enroll("mine")
    let enrollment = try entry().enroll(prompt: touching("mine"))
    #expect(try !DiskFiles().exists(settings.stateFolder))
    try entry().save(enrollment)
    secret = enrollment.secret
  }

  func entry(_ store: String = "one", wait: UInt8 = 30) -> FingerprintEntry {
    FingerprintEntry(store: store, settings: settings, files: DiskFiles(), wait: wait)
  }

  func touching(_ skin: String) -> (FingerprintPrompt) -> Void {
    { [reader] _ in #expect(throws: Never.self) { try reader.touch(skin) } }
  }

  func expectRelease() throws { #expect(try entry().release(prompt: touching("mine")) == secret) }

  func expectRefusalWithoutATouch(_ reason: FingerprintError) {
    #expect(throws: reason) { try entry().release { _ in Issue.record("asked for a touch") } }
    #expect(entry().finding() == Finding(.fingerprint, .problem, reason))
  }

  var salt: [UInt8] {
    get throws {
      let path = settings.stateFolder.appending("fingerprint/one")
      return Array(try DiskFiles().read(path, limit: 200)?.dropFirst().prefix(32) ?? [])
    }
  }

  /// What the store's salt gives to a client that leaves the checks out.
  func uncheckedSecret(touching skin: String) throws -> SecretBytes? {
    let helper = try #require(try Socket(connectingTo: reader.socket))
    try helper.send(FingerprintRequest(wait: 30, salt: salt, expected: nil).encoded[...])
    #expect(try helper.receive(limit: 128) == [0, 0])
    try reader.touch(skin)
    let reply = try FingerprintReply(decoding: helper.receive(limit: 128) ?? [])
    return if case .released(let secret, _) = reply { secret } else { nil }
  }
}

@Suite(.enabled(if: SystemBus.isTestable, "needs root")) struct FingerprintTests {
  let device: EnrolledReader
  var reader: VirtualReader { device.reader }

  init() throws { device = try EnrolledReader() }

  @Test func aTouchReleasesTheStoresOwnSecret() throws {
    try device.expectRelease()
    try reader.startHelper()
    try reader.enroll("theirs", user: "nobody")
    try device.expectRelease()
    #expect(try device.uncheckedSecret(touching: "mine") == device.secret)
    #expect(device.entry().finding().level == .ok)
    #expect(try !device.entry("two").isEnrolled)
    #expect(try device.entry("two").enroll(prompt: device.touching("mine")).secret != device.secret)
    try device.entry().remove()
    #expect(throws: FingerprintError.notEnrolled) { try device.entry().release { _ in } }
  }

  @Test func aPoorScanAsksAgain() throws {
    var prompts: [FingerprintPrompt] = []
    let secret = try device.entry().release { prompt in
      prompts.append(prompt)
      try? prompt == .touch ? reader.smudge() : reader.touch("mine")
    }
    #expect(secret == device.secret)
    #expect(prompts == [.touch, .tryAgain])
  }

  @Test func everyRefusalFreesTheReader() throws {
    #expect(throws: FingerprintError.noMatch) {
      try device.entry().release(prompt: device.touching("other"))
    }
    #expect(throws: FingerprintError.timedOut) { try device.entry(wait: 1).release { _ in } }
    #expect(throws: FingerprintError.readerFailed) {
      try device.entry().release { _ in try? reader.fail() }
    }
    try device.expectRelease()
  }

  @Test func hangingUpFreesTheReader() throws {
    final class Flag: Sendable { let value = Atomic(false) }
    let isAsked = Flag()
    #expect(throws: Cancelled.self) {
      try device.entry(wait: 60).release(
        prompt: { _ in
          #expect(throws: FingerprintError.busy) { try device.entry().release { _ in } }
          isAsked.value.store(true, ordering: .relaxed)
        }, until: Cancellation { isAsked.value.load(ordering: .relaxed) })
    }
    try waitUntil("the reader is free") {
      (try? device.entry().release(prompt: device.touching("mine"))) == device.secret
    }
  }

  enum Change: CaseIterable { case added, addedAndRemoved, enrolledAgain }

  @Test(arguments: Change.allCases) func changedPrintsEndIt(change: Change) throws {
    if change == .enrolledAgain {
      try reader.bus.run(["fprintd-delete", "root"])
      device.expectRefusalWithoutATouch(.noPrints)
      // The new file has the very bytes of the old one.
      try reader.enroll("mine")
    } else {
      try reader.enroll("mine", as: "left-thumb")
    }
    if change == .addedAndRemoved {
      try reader.bus.run(["fprintd-delete", "root", "-f", "left-thumb"])
    }
    device.expectRefusalWithoutATouch(.printsChanged)
    #expect(try #require(try device.uncheckedSecret(touching: "mine")) != device.secret)
  }

  @Test func printsThatChangeDuringTheTouchReleaseNothing() throws {
    let print = reader.prints.appending("root/virtual_device/0/6")
    #expect(throws: FingerprintError.printsChanged) {
      try device.entry().release { _ in
        try? DiskFiles().setTime(of: print, to: SystemClock().now)
        try? reader.touch("mine")
      }
    }
  }

  @Test func onlyFprintdCanReportAMatch() throws {
    #expect(throws: FingerprintError.noMatch) {
      try device.entry().release { _ in
        #expect(throws: Never.self) {
          try reader.bus.sendToAll(
            "/net/reactivated/Fprint/Device/0", "net.reactivated.Fprint.Device", "VerifyStatus",
            "sb", "verify-match", "true")
          try reader.touch("other")
        }
      }
    }
  }

  @Test func losingFprintdIsReported() throws {
    #expect(throws: FingerprintError.noService) {
      try device.entry().release { _ in reader.stopFprintd() }
    }
    device.expectRefusalWithoutATouch(.noService)
  }

  @Test func aHelperThatIsNotAsItWasIsReported() throws {
    try reader.startHelper(prints: reader.bus.folder["elsewhere"])
    device.expectRefusalWithoutATouch(.printsHidden)
    try DiskFiles().remove(reader.secrets.appending("secret"))
    try reader.startHelper()
    device.expectRefusalWithoutATouch(.helperReset)
    #expect(try #require(try device.uncheckedSecret(touching: "mine")) != device.secret)
    try DiskFiles().write([1], to: reader.secrets.appending("secret"), replacing: true)
    device.expectRefusalWithoutATouch(.helperFailed)
  }

  @Test func onlyRootIsTakenForTheHelper() throws {
    var device = device
    device.settings.fingerprintSocket = try reader.replaceHelperWithNobody()
    device.expectRefusalWithoutATouch(.notRoot)
    device.settings.fingerprintSocket = reader.socket
    device.expectRefusalWithoutATouch(.notInstalled)
    let path = device.settings.stateFolder.appending("fingerprint/one")
    try DiskFiles().write([1, 2, 3], to: path, replacing: true)
    device.expectRefusalWithoutATouch(.damaged)
  }
}
