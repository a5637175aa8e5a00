import CofferCrypto
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferDevice

/// What every keystore must do.
struct KeystoreTests {
  @Test(arguments: KeystoreKind.allCases)
  func keepsSecretsOfEverySize(kind: KeystoreKind) throws {
    let device = try Device(with: kind)
    let samples: [[UInt8]] = [[0], [0xff, 0, 10], Random.bytes(32), Random.bytes(128)]
    for (index, sample) in samples.enumerated() {
      #expect(try device.keystore(kind).add(SecretBytes(copying: sample), named: "key-\(index)"))
    }
    for (index, sample) in samples.enumerated() {
      #expect(try device.keystore(kind).secret(named: "key-\(index)")?.plain == sample)
    }
    #expect(try device.keystore(kind).names() == ["key-0", "key-1", "key-2", "key-3"])
    #expect(try device.keystore(kind).secret(named: "key") == nil)
  }

  @Test(arguments: KeystoreKind.allCases)
  func startsEmptyAndWritesNothingToSaySo(kind: KeystoreKind) throws {
    let device = try Device(with: kind)
    let keystore = device.keystore(kind)
    try keystore.check()
    try keystore.remove(named: "key")
    #expect(try keystore.secret(named: "key") == nil)
    #expect(try keystore.names() == [])
    #expect(try !device.files.exists(device.state))
  }

  @Test(arguments: KeystoreKind.allCases)
  func overwritesNothingUntilItIsRemoved(kind: KeystoreKind) throws {
    let device = try Device(with: kind)
    let keystore = device.keystore(kind)
    #expect(try keystore.add(text("first"), named: "key"))
    #expect(try keystore.add(text("other"), named: "primary"))
    #expect(try !keystore.add(text("second"), named: "key"))
    try keystore.rebind()
    #expect(try keystore.secret(named: "key") == text("first"))
    try keystore.remove(named: "key")
    try keystore.remove(named: "key")
    #expect(try keystore.names() == ["primary"])
    #expect(try keystore.add(text("third"), named: "key"))
    #expect(try keystore.secret(named: "key") == text("third"))
  }

  @Test(arguments: KeystoreKind.allCases)
  func oneRacerWinsAName(kind: KeystoreKind) throws {
    let device = try Device(with: kind)
    let keystore = device.keystore(kind)
    let results = try race(8) {
      (
        won: try keystore.add(text("racer \($0)"), named: "key"),
        saw: try keystore.secret(named: "key")
      )
    }
    #expect(results.count(where: \.won) == 1)
    let winner = try #require(results.map(\.won).firstIndex(of: true))
    #expect(results.allSatisfy { $0.saw == text("racer \(winner)") })
    withExtendedLifetime(device) {}
  }

  @Test(arguments: KeystoreKind.allCases)
  func refusesBadNamesAndSizes(kind: KeystoreKind) throws {
    let keystore = try Device().keystore(kind)
    for name in ["", "..", "../key", "Key", "k\0", "é", String(repeating: "k", count: 129)] {
      #expect(throws: KeystoreError.badName) { try keystore.add(text("x"), named: name) }
      #expect(throws: KeystoreError.badName) { try keystore.secret(named: name) }
      #expect(throws: KeystoreError.badName) { try keystore.remove(named: name) }
    }
    for size in [0, 129] {
      #expect(throws: KeystoreError.badSize) {
        try keystore.add(.random(count: size), named: "key")
      }
    }
  }

  @Test(arguments: [KeystoreKind.tpm, .secretService])
  func outlastsARestartWithNoSecretInTheStateFolder(kind: KeystoreKind) throws {
    let device = try Device(with: kind)
    let secret = SecretBytes.random(count: 32)
    #expect(try device.keystore(kind).add(secret, named: "key"))
    device.tpm?.stop()
    device.keyring?.stop()
    #expect(throws: (any Error).self) { try device.keystore(kind).secret(named: "key") }
    try device.tpm?.start()
    try device.keyring?.start()
    #expect(try device.keystore(kind).secret(named: "key") == secret)
    #expect(try !device.snapshot().values.contains { $0.includes(secret.plain) })
  }
}
