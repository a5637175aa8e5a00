import CofferCrypto
import CofferSystem
import CofferTestSupport
import Testing

@Suite struct FingerprintRootTests {
  func root(_ bytes: [UInt8]) throws -> FingerprintRoot? {
    let folder = try TemporaryFolder()
    try DiskFiles().write(bytes, to: folder["secret"])
    defer { withExtendedLifetime(folder) {} }
    return try FingerprintRoot(from: Descriptor(reading: folder["secret"]))
  }

  /// The values come from Python's `hmac`.
  @Test func derivesKnownValues() throws {
    let root = try #require(try root(Array(0..<32)))
    let (salt, prints) = ([UInt8](repeating: 2, count: 32), [UInt8](repeating: 3, count: 32))
    let secret = root.secret(user: 1000, salt: salt, prints: prints).withCopy { $0.hex }
    #expect(secret == "37cc6854801857e46e8b2824d7c3aacecf4fdce0f34698e03eeaa3f7d990dbf9")
    let checks = root.checks(user: 1000, salt: salt, prints: prints)
    #expect(checks.root.hex == "c81c16a212d5865cb531dda472f644a5")
    #expect(checks.prints.hex == "b73003041f91760c6d3e49d5a30acb38")
  }

  @Test(arguments: [0, 31, 32, 33]) func takesExactly256Bits(count: Int) throws {
    #expect(try (root([UInt8](repeating: 10, count: count)) != nil) == (count == 32))
  }
}
