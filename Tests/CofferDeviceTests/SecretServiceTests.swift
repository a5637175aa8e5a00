import CofferCrypto
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferDevice

struct SecretServiceTests {
  let device: Device
  var keystore: any KeystoreBackend { device.keystore(.secretService) }

  init() throws { device = try Device(with: .secretService) }

  @Test func aLockedKeyringIsNeverTakenForAnEmptyOne() throws {
    #expect(try keystore.add(text("secret"), named: "key"))
    try device.keyring.lock()
    #expect(throws: KeyringError.locked) { try keystore.secret(named: "key") }
    #expect(throws: KeyringError.locked) { try keystore.secret(named: "missing") }
    #expect(throws: KeyringError.locked) { try keystore.add(text("other"), named: "key") }
    #expect(throws: KeyringError.locked) { try keystore.names() }
    #expect(throws: KeyringError.locked) { try keystore.remove(named: "key") }
  }

  @Test func aMissingServiceOrBusIsUnreachable() throws {
    #expect(try keystore.add(text("secret"), named: "key"))
    for stop in [device.keyring.stop, device.keyring.stopBus] {
      stop()
      let error = #expect(throws: KeyringError.self) { try keystore.secret(named: "key") }
      #expect(error?.cause.contains("cannot be reached") == true)
    }
  }

  @Test func aDeletedKeyringIsGoneUntilAnotherIsTakenUp() throws {
    #expect(try keystore.add(text("secret"), named: "key"))
    try device.keyring.call("Collection.Delete", on: DesktopKeyring.login)
    #expect(throws: KeyringError.gone) { try keystore.secret(named: "key") }
    #expect(throws: KeyringError.noLastingKeyring) { try keystore.rebind() }
    device.keyring = try DesktopKeyring()
    try keystore.rebind()
    #expect(try keystore.add(text("again"), named: "key"))
  }

  @Test func neverUsesTheSessionCollection() throws {
    #expect(try keystore.add(text("secret"), named: "key"))
    try device.keyring.call(
      "Service.SetAlias", "string:default", "objpath:/org/freedesktop/secrets/collection/session")
    #expect(throws: KeyringError.noLastingKeyring) { try neighbour.add(text("x"), named: "key") }
    #expect(try keystore.secret(named: "key") == text("secret"))
  }

  @Test func stateFoldersKeepToTheirOwnItems() throws {
    #expect(try keystore.add(text("mine"), named: "key"))
    #expect(try neighbour.add(text("theirs"), named: "key"))
    try neighbour.remove(named: "key")
    #expect(try keystore.secret(named: "key") == text("mine"))
  }

  @Test func otherProgramsSeeTextAndTheirChangesAreNoticed() throws {
    #expect(try keystore.add(SecretBytes(copying: [0, 0xab]), named: "key"))
    #expect(try device.keyring.run(["secret-tool", "lookup", "application", "coffer"]) == "00ab")
    let owner = try #require(try device.snapshot()["secret-service/keyring"])[1...16].hex
    try device.keyring.run(
      [
        "secret-tool", "store", "--label=x", "application", "coffer", "owner", owner, "name", "key",
      ],
      input: "abc")
    #expect(throws: KeyringError.altered(name: "key")) { try keystore.secret(named: "key") }
  }

  @Test func takesOnlyALocalSocket() {
    let program = "unixexec:path=\(device.folder["none"])"
    for bus in [nil, "autolaunch:", program, "\(device.keyring.address);autolaunch:"] {
      #expect(throws: KeyringError.noBus) { try Keyring.with(bus: bus) { _ in } }
    }
  }

  private var neighbour: SecretServiceKeystore {
    SecretServiceKeystore(
      folder: device.folder["other"], bus: device.keyring.address, files: device.files)
  }
}
