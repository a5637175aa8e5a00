import CofferCrypto
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferDevice

struct KeystoreFindingTests {
  func findings(_ device: Device, _ topic: Finding.Topic, _ kind: KeystoreKind? = nil) -> [Finding]
  {
    examineDevice(
      device.settings(kind), disksUnder: [], files: device.files, proc: device.folder["proc"],
      sys: device.folder["sys"]
    ).filter { $0.topic == topic }
  }

  @Test func aNewDeviceIsLeftUntouched() throws {
    let device = try Device(with: .tpm)
    #expect(findings(device, .keystore).map(\.level) == [.ok])
    #expect(try !device.files.exists(device.state))
  }

  @Test func followsAKeystoreFromWeakToSoundToLost() throws {
    let device = try Device(with: .tpm)
    #expect(try device.keys(.file).add(text("secret"), named: "key"))
    #expect(findings(device, .keystore).map(\.level) == [.warning, .warning])
    #expect(findings(device, .keystore).last?.advice?.remedies == [.moveKeysToTPM])
    try device.keys().move(to: .tpm)
    #expect(findings(device, .keystore).map(\.level) == [.ok])
    #expect(findings(device, .keystore, .file).contains { $0.sentence.contains("COFFER_KEYSTORE") })
    device.tpm = try SoftwareTPM()
    #expect(findings(device, .keystore) == [Finding(.keystore, .problem, TPMError.otherTPM)])
  }

  @Test func reportsTheLockout() throws {
    let device = try Device()
    #expect(findings(device, .tpm).map(\.level) == [.warning])
    device.tpm = try SoftwareTPM(hasLockoutPassword: false)
    #expect(findings(device, .tpm) == [Finding(.tpm, .warning, PINError.noLockoutPassword)])
    device.tpm = try SoftwareTPM()
    #expect(findings(device, .tpm).map(\.level) == [.ok])
    try device.lockOut()
    #expect(findings(device, .tpm).map(\.level) == [.problem])
    try device.tpm.run(
      "tpm2_dictionarylockout", "-s", "-n", "9999", "-t", "1", "-l", "1", "-p",
      SoftwareTPM.lockoutPassword)
    #expect(findings(device, .tpm).map(\.level) == [.warning])
  }
}
