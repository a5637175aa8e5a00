import CofferCrypto
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferDevice

struct TPMTests {
  let device: Device
  var keystore: any KeystoreBackend { device.keystore(.tpm) }

  init() throws { device = try Device(with: .tpm) }

  @Test func noSecretCrossesTheBusInTheClear() throws {
    let secret = SecretBytes.random(count: 32)
    #expect(try keystore.add(secret, named: "key"))
    #expect(try keystore.secret(named: "key") == secret)
    let enrollment = try device.pins().enroll(pin: text("first PIN"), backupPIN: text("other PIN"))
    try device.pins().save(enrollment)
    #expect(try device.pins().release(pin: text("first PIN")) == enrollment.secret)

    let record: PINRecord = try #require(
      try device.files.record(at: device.state.appending("pin/store-1")))
    let hash = try PINHash(pin: text("first PIN"), store: "store-1", salt: record.salt, cost: cheap)
    let entry = try #require(try device.snapshot().first { $0.key.hasSuffix("/key") }).value
    let hidden = [
      secret, enrollment.secret, try #require(enrollment.backupSecret), hash.authorization,
    ]
    let traffic = try device.tpm.traffic()
    for bytes in hidden.map(\.plain) + [
      Array(entry[1...32]), record.entries[0].encrypted.suffix(32),
    ] {
      #expect(!traffic.includes(Array(bytes.prefix(8))))
    }
    // The recording is real: it has what is public, in both directions.
    #expect(traffic.includes(record.primary.bytes))
    try device.tpm.run("tpm2_hash", "--hex", input: "sent in the clear")
    #expect(try device.tpm.traffic().includes(Array("sent in the clear".utf8)))
  }

  /// Without a salt, a listener could work out the session key from the nonces.
  @Test func everySessionIsSaltedToTheStorageKey() throws {
    let before = try device.tpm.traffic().count
    #expect(try keystore.add(text("secret"), named: "key"))
    let starts = try sessionStarts(after: before)
    #expect(starts.count == 1)
    // The first handle is the key that the salt is encrypted to: a transient object.
    #expect(starts.allSatisfy { $0.first == 0x80 })
  }

  @Test func anotherTPMIsRefusedBeforeASessionStarts() throws {
    #expect(try keystore.add(text("secret"), named: "key"))
    device.tpm = try SoftwareTPM(hasLockoutPassword: false)
    #expect(throws: TPMError.otherTPM) { try keystore.secret(named: "key") }
    #expect(throws: TPMError.otherTPM) { try keystore.add(text("new"), named: "new") }
    #expect(try sessionStarts(after: 0).isEmpty)
  }

  @Test func aClearedTPMIsAnotherTPM() throws {
    #expect(try keystore.add(text("secret"), named: "key"))
    try device.tpm.run("tpm2_clear", "-c", "lockout", SoftwareTPM.lockoutPassword)
    #expect(throws: TPMError.otherTPM) { try keystore.secret(named: "key") }
  }

  @Test func aStoppedTPMIsUnreachable() throws {
    #expect(try keystore.add(text("secret"), named: "key"))
    device.tpm.stop()
    #expect(throws: TPMError.unreachable(tcti: device.tpm.tcti)) {
      try keystore.secret(named: "key")
    }
  }

  @Test func theThreeFailuresReadDifferentlyAndAllOfferTheWords() {
    let errors: [TPMError] = [.lockedOut(wait: .seconds(1000)), .unreachable(tcti: "x"), .otherTPM]
    for (error, phrase) in zip(errors, ["17 minutes", "cannot be reached", "no longer the TPM"]) {
      #expect(errors.filter { $0.description.contains(phrase) } == [error])
      #expect(error.description.contains("with the 12 words"))
    }
  }

  @Test func aLockoutBlocksOnlyThePIN() throws {
    #expect(try keystore.add(text("before"), named: "before"))
    try device.lockOut()
    #expect(throws: TPMError.lockedOut(wait: .seconds(1000))) {
      try device.pins().release(pin: text("1234"))
    }
    #expect(try keystore.add(text("after"), named: "after"))
    #expect(try keystore.secret(named: "before") == text("before"))
  }

  @Test func leavesNoHandlesEvenAfterAFailure() throws {
    #expect(try keystore.add(text("secret"), named: "key"))
    _ = try keystore.secret(named: "key")
    try device.lockOut()
    _ = try? device.pins().release(pin: text("1234"))
    #expect(try device.tpm.run("tpm2_getcap", "handles-transient") == "")
    #expect(try device.tpm.run("tpm2_getcap", "handles-loaded-session") == "")
  }

  @Test(arguments: 1...3) func clearsObjectsThatAKilledProcessLeft(count: Int) throws {
    for _ in 0..<count { try device.tpm.run("tpm2_createprimary", "-Q", "-G", "ecc") }
    #expect(try device.tpm.run("tpm2_getcap", "handles-transient") != "")
    #expect(try keystore.add(text("secret"), named: "key"))
    #expect(try keystore.secret(named: "key") == text("secret"))
  }

  @Test func clearsSessionsThatAKilledProcessLeft() throws {
    // TPM2_StartAuthSession, unbound and unsalted. The tools proper would save or flush it.
    let command =
      "80010000002b00000176" + "4000000740000007" + "0010\(Random.bytes(16).hex)" + "0000000010000b"
    try device.files.write(try #require([UInt8](hex: command.utf8)), to: device.folder["command"])
    for _ in 0..<3 { try device.tpm.run("tpm2_send", "\(device.folder["command"])") }
    #expect(
      try device.tpm.run("tpm2_getcap", "handles-loaded-session").split(separator: "\n").count == 3)
    #expect(try keystore.add(text("secret"), named: "key"))
  }

  @Test func stateFoldersShareOneTPMAtOnce() throws {
    let (folder, tcti) = (device.folder, device.tpm.tcti)
    let results = try race(6) { index in
      let keystore = TPMKeystore(folder: folder["\(index)"], tcti: tcti, files: DiskFiles())
      return try keystore.add(text("\(index)"), named: "key")
        && (0..<4).allSatisfy { _ in try keystore.secret(named: "key") == text("\(index)") }
    }
    #expect(!results.contains(false))
  }

  @Test func damageIsNotTakenForAnotherTPMOrAMissingSecret() throws {
    #expect(try keystore.add(text("secret"), named: "key"))
    for path in try device.snapshot().keys {
      try device.flipByte(of: path, at: 10)
      #expect(throws: KeystoreError.damaged(device.state.appending(path))) {
        try keystore.secret(named: "key")
      }
      try device.flipByte(of: path, at: 10)
    }
    let primary = device.state.appending("tpm/primary")
    try device.files.remove(primary)
    #expect(throws: KeystoreError.damaged(primary)) { try keystore.secret(named: "key") }
    try keystore.rebind()
    #expect(try keystore.secret(named: "key") == text("secret"))
  }

  @Test func namesAnOwnerPassword() throws {
    try device.tpm.run("tpm2_changeauth", "-c", "owner", "owner password")
    #expect(throws: TPMError.ownerPasswordSet) { try keystore.check() }
    try device.tpm.run("tpm2_changeauth", "-c", "owner", "-p", "file:-", input: "owner password")
    try keystore.check()
  }

  @Test func refusesATCTIThatWouldStartASearch() {
    for tcti in ["", ":", ":x"] {
      #expect(throws: TPMError.badTCTI(tcti)) { try TPM(tcti: tcti).connect { _ in } }
    }
  }

  /// What follows the header of each TPM2_StartAuthSession in the recording.
  private func sessionStarts(after offset: Int) throws -> [ArraySlice<UInt8>] {
    let traffic = try device.tpm.traffic()
    return traffic.indices.dropFirst(offset).dropLast(14).filter {
      traffic[$0..<$0 + 4] == [0x80, 1, 0, 0] && traffic[$0 + 6..<$0 + 10] == [0, 0, 1, 0x76]
    }.map { traffic[$0 + 10..<$0 + 14] }
  }
}
