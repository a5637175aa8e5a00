import CofferCrypto
import CofferSystem
import CofferTestSupport
import Foundation
import Testing

@testable import CofferDevice
@testable import coffer

struct PINTests {
  let device: Device
  var pins: PINEntries { device.pins() }

  init() throws { device = try Device(with: .tpm) }

  @Test func eachPINReleasesItsOwnSecretFromEitherEntry() throws {
    var picked = Set<Int>()
    while picked.count < 2 {
      let enrollment = try pins.enroll(pin: text("1234"), backupPIN: text("9999"))
      try pins.save(enrollment)
      #expect(enrollment.secret.count == 32 && enrollment.secret != enrollment.backupSecret)
      #expect(try pins.release(pin: text("1234")) == enrollment.secret)
      #expect(try pins.release(pin: text("9999")) == enrollment.backupSecret)
      let record: PINRecord = try #require(
        try device.files.record(at: device.state.appending("pin/store-1")))
      picked.insert(
        try PINHash(pin: text("1234"), store: "store-1", salt: record.salt, cost: cheap).entry)
    }
  }

  @Test func nothingIsWrittenUntilItIsSaved() throws {
    let first = try pins.enroll(pin: text("1234"))
    #expect(first.backupSecret == nil)
    #expect(try !device.files.exists(device.state) && !pins.isEnrolled)
    try pins.save(first)
    _ = try pins.enroll(pin: text("5678"))
    #expect(try pins.isEnrolled && pins.release(pin: text("1234")) == first.secret)
    #expect(try !device.pins(store: "store-2").isEnrolled)
    try pins.remove()
    try pins.remove()
    #expect(throws: PINError.notEnrolled) { try pins.release(pin: text("1234")) }
  }

  @Test func aBackupPINLeavesNoTraceOnDiskOrOnTheBus() throws {
    // The first guarded use after start-up takes one more round trip.
    _ = try pins.enroll(pin: text("1234"))
    let traces = try [nil, text("9999")].map { backup in
      let before = try device.tpm.traffic().count
      try pins.save(pins.enroll(pin: text("1234"), backupPIN: backup))
      return (
        disk: try device.snapshot().mapValues(\.count), bus: try device.tpm.traffic().count - before
      )
    }
    #expect(traces[0].disk == traces[1].disk)
    // A point on the curve is now and then a byte shorter.
    #expect(abs(traces[0].bus - traces[1].bus) <= 4)
  }

  @Test func wrongPINsCountDownToALockout() throws {
    let enrollment = try pins.enroll(pin: text("1234"))
    try pins.save(enrollment)
    for left in [2, 1, 0] {
      #expect(try pins.release(pin: text("1234")) == enrollment.secret)
      #expect(throws: PINError.wrongPIN(triesLeft: left)) {
        try pins.release(pin: text("000\(left)"))
      }
    }
    let lockedOut = TPMError.lockedOut(wait: .seconds(1000))
    #expect(throws: lockedOut) { try pins.release(pin: text("1234")) }
    #expect(throws: lockedOut) { try pins.enroll(pin: text("1234")) }
    try device.tpm.run(
      "tpm2_dictionarylockout", "--clear-lockout", "--auth=file:-",
      input: SoftwareTPM.lockoutPassword)
    #expect(try pins.release(pin: text("1234")) == enrollment.secret)
  }

  @Test func refusesATPMThatDoesNotLimitGuessesAndItsAdviceWorks() throws {
    func follow(_ error: PINError) throws {
      #expect(throws: error) { try pins.enroll(pin: text("1234")) }
      let command = String(error.advice.forCommand.split(separator: "'")[1])
      try device.tpm.run("sh", "-c", command, input: "typed")
      _ = try pins.enroll(pin: text("1234"))
    }
    device.tpm = try SoftwareTPM(hasLockoutPassword: false)
    try follow(.noLockoutPassword)
    try device.tpm.run(
      "tpm2_dictionarylockout", "-s", "-n", "3", "-t", "0", "-l", "1", "-p", "typed")
    try follow(.unlimitedGuessing)
  }

  @Test func refusesShortOrEqualPINs() throws {
    #expect(throws: PINError.tooShort) { try pins.enroll(pin: text("123")) }
    #expect(throws: PINError.tooShort) { try pins.enroll(pin: text("1234"), backupPIN: text("")) }
    #expect(throws: PINError.sameAsBackup) {
      try pins.enroll(pin: text("1234"), backupPIN: text("１２３４"))
    }
    #expect(throws: KeystoreError.badName) {
      try device.pins(store: "../x").enroll(pin: text("1234"))
    }
  }

  @Test func tellsAnUnreachableTPMFromAnother() throws {
    #expect(try device.keys().add(text("secret"), named: "key"))
    try pins.save(pins.enroll(pin: text("1234")))
    device.tpm.stop()
    #expect(throws: TPMError.unreachable(tcti: device.tpm.tcti)) {
      try pins.release(pin: text("1234"))
    }
    device.tpm = try SoftwareTPM()
    #expect(throws: PINError.otherTPM) { try pins.release(pin: text("1234")) }
    #expect(throws: TPMError.otherTPM) { try pins.enroll(pin: text("1234")) }
    try device.keys().switchWithoutCopying(to: .file)
    _ = try pins.enroll(pin: text("1234"))
  }

  @Test func damageIsNotAWrongPINAndCostsNoTry() throws {
    try pins.save(pins.enroll(pin: text("1234")))
    #expect(throws: PINError.damaged) {
      try device.pins(cost: .standardArgon2id).release(pin: text("1234"))
    }
    for offset in stride(
      from: 0, to: try #require(try device.snapshot()["pin/store-1"]).count, by: 15)
    {
      try device.flipByte(of: "pin/store-1", at: offset)
      #expect(throws: PINError.damaged) { try pins.release(pin: text("1234")) }
      try device.flipByte(of: "pin/store-1", at: offset)
    }
    #expect(try TPM(tcti: device.tpm.tcti).connect { try $0.lockout().failures } == 0)
  }
}
