import CofferCrypto
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferDevice

struct DeviceKeysTests {
  @Test func picksTheBestThatIsAvailable() throws {
    let devices = try [Device(with: .tpm, .secretService), Device(with: .secretService), Device()]
    for (device, best) in zip(devices, KeystoreKind.allCases) {
      #expect(try device.keys().add(text("secret"), named: "key"))
      #expect(try device.keys().kind() == best)
      #expect(try device.keystore(best).secret(named: "key") == text("secret"))
    }
  }

  @Test func readingNothingProbesAndWritesNothing() throws {
    let device = try Device(with: .tpm)
    let traffic = try device.tpm.traffic()
    #expect(try device.keys().secret(named: "key") == nil)
    #expect(try device.keys().names() == [])
    #expect(try device.keys().kind() == nil)
    try device.keys().remove(named: "key")
    #expect(try device.tpm.traffic() == traffic)
    #expect(try !device.files.exists(device.state))
  }

  @Test func neverFallsBackFromTheRememberedKeystore() throws {
    let device = try Device(with: .tpm)
    #expect(try device.keys().add(text("secret"), named: "key"))
    device.tpm.stop()
    let unreachable = TPMError.unreachable(tcti: device.tpm.tcti)
    #expect(throws: unreachable) { try device.keys().secret(named: "key") }
    #expect(throws: unreachable) { try device.keys().add(text("new"), named: "new") }
  }

  @Test(arguments: KeystoreKind.allCases) func aLostChoiceHidesNothing(kind: KeystoreKind) throws {
    let device = try Device(with: kind)
    #expect(try device.keys(kind).add(text("secret"), named: "key"))
    try device.files.remove(device.state.appending("keystore/choice"))
    #expect(try device.keys().secret(named: "key") == text("secret"))
  }

  @Test func theFirstOverrideIsRememberedOnlyIfItWorks() throws {
    let device = try Device(with: .tpm)
    #expect(throws: KeyringError.noBus) {
      try device.keys(.secretService).add(text("x"), named: "key")
    }
    #expect(try device.keys().kind() == nil)
    #expect(try device.keys(.file).add(text("secret"), named: "key"))
    #expect(try device.keys().kind() == .file)
  }

  @Test func aLaterOverrideStandsAloneAndLosesNothing() throws {
    let device = try Device(with: .tpm)
    #expect(try device.keys().add(text("secret"), named: "key"))
    #expect(try device.keys(.file).secret(named: "key") == nil)
    #expect(throws: KeystoreError.conflict(name: "key", .tpm, .file)) {
      try device.keys(.file).add(text("different"), named: "key")
    }
    device.tpm.stop()
    #expect(try device.keys(.file).add(text("secret"), named: "key"))
    #expect(try device.keys(.file).add(text("extra"), named: "extra"))
    try device.tpm.start()
    #expect(try device.keys().names() == ["key"])
    #expect(try device.keys(.file).move(to: .tpm) == ["extra", "key"])
    #expect(try device.keys().secret(named: "extra") == text("extra"))
  }

  @Test func movesBetweenEveryPair() throws {
    let device = try Device(with: .tpm, .secretService)
    let secrets = ["a": SecretBytes.random(count: 16), "b": .random(count: 128)]
    for (name, secret) in secrets { #expect(try device.keys().add(secret, named: name)) }
    for target in [KeystoreKind.secretService, .file, .tpm, .file, .secretService, .tpm] {
      #expect(try device.keys().move(to: target) == ["a", "b"])
      #expect(try device.keys().kind() == target)
      for (name, secret) in secrets { #expect(try device.keys().secret(named: name) == secret) }
      for other in KeystoreKind.allCases where other != target {
        #expect(try device.keystore(other).names() == [])
      }
    }
    #expect(try device.keys().move(to: .tpm) == [])
  }

  @Test func aMoveStopsAtAConflictOrAnUnreachableEnd() throws {
    let device = try Device(with: .tpm)
    #expect(try device.keys().add(text("secret"), named: "key"))
    #expect(try device.keystore(.file).add(text("different"), named: "key"))
    let before = try device.snapshot()
    #expect(throws: KeystoreError.conflict(name: "key", .tpm, .file)) {
      try device.keys().move(to: .file)
    }
    #expect(throws: KeyringError.noBus) { try device.keys().move(to: .secretService) }
    device.tpm.stop()
    #expect(throws: TPMError.self) { try device.keys().move(to: .file) }
    #expect(try device.snapshot() == before)
  }

  @Test(arguments: [(KeystoreKind.file, KeystoreKind.tpm), (.tpm, .file)])
  func aMoveSurvivesACrashAtEveryStep(source: KeystoreKind, target: KeystoreKind) throws {
    let device = try Device(with: .tpm)
    let start = SimulatedFiles()
    for name in ["a", "b"] {
      #expect(try DeviceKeys(device.settings(source), files: start).add(text(name), named: name))
    }
    // The harder case: the choice is only inferred, and the copies must not sway it.
    try start.delete(device.state.appending("keystore/choice"))
    func keys(_ files: SimulatedFiles) -> DeviceKeys { DeviceKeys(device.settings(), files: files) }
    func expectBoth(_ files: SimulatedFiles) throws {
      for name in ["a", "b"] { #expect(try keys(files).secret(named: name) == text(name)) }
    }
    for step in 0... {
      let files = start.copy()
      files.inject(.powerCut, atStep: step)
      _ = try? keys(files).move(to: target)
      guard files.faultFired else { break }
      for loss in [Loss.nothing, .seeded(step)] {
        let after = files.afterPowerCut(loss)
        try expectBoth(after)
        try keys(after).move(to: target)
        let finished = after.afterPowerCut(.everythingUnsynced)
        try expectBoth(finished)
        #expect(try keys(finished).kind() == target)
        #expect(try keys(finished).backend(source).names() == [])
      }
    }
  }

  @Test func readersNeverMissASecretThatIsMoving() throws {
    let device = try Device(with: .tpm)
    let keys = device.keys()
    #expect(try keys.add(text("secret"), named: "key"))
    let results = try race(3) { racer in
      try (0..<6).allSatisfy { round in
        if racer == 0 { try keys.move(to: round.isMultiple(of: 2) ? .file : .tpm) }
        return try keys.secret(named: "key") == text("secret")
      }
    }
    #expect(!results.contains(false))
    withExtendedLifetime(device) {}
  }

  @Test(arguments: [KeystoreKind.tpm, .file])
  func goesOnAfterTheTPMIsReplacedAndDestroysNothing(target: KeystoreKind) throws {
    let device = try Device(with: .tpm)
    #expect(try device.keys().add(text("old"), named: "key"))
    let old = device.tpm
    device.tpm = try SoftwareTPM()
    #expect(throws: TPMError.otherTPM) { try device.keys().move(to: target) }
    try device.keys().switchWithoutCopying(to: target)
    #expect(try device.keys().secret(named: "key") == nil)
    #expect(try device.keys().add(text("restored"), named: "key"))
    #expect(try device.keys().secret(named: "key") == text("restored"))
    device.tpm = old
    try device.keys().switchWithoutCopying(to: .tpm)
    #expect(try device.keys().secret(named: "key") == text("old"))
  }

  @Test func readsTheEnvironment() throws {
    func settings(_ variables: [String: String]) throws -> DeviceSettings {
      try .fromEnvironment(stateFolder: "/state") { variables[$0].map { Array($0.utf8) } }
    }
    #expect(try settings([:]).tcti == "device:/dev/tpmrm0")
    #expect(try settings([:]).sessionBus == nil)
    #expect(try settings(["COFFER_TCTI": "swtpm:path=x"]).tcti == "swtpm:path=x")
    #expect(try settings(["XDG_RUNTIME_DIR": "/a;"]).sessionBus == "unix:path=%2f%61%3b/bus")
    #expect(try settings(["COFFER_KEYSTORE": "secret-service"]).keystore == .secretService)
    #expect(throws: KeystoreError.unknownKind("TPM")) { try settings(["COFFER_KEYSTORE": "TPM"]) }
  }
}
