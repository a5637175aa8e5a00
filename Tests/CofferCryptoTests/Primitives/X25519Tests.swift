import Testing

@testable import CofferCrypto

/// RFC 7748, section 6.1.
struct X25519Tests {
  let alice = secret(hex("77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a"))
  let bob = secret(hex("5dab087e624a8a4b79e17f8b83800ee66f3bb1292618b6fd1c2f8b27ff88e0eb"))
  let alicePublic = "8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a"
  let bobPublic = "de9edb7d7b7dc1b4d35b61c2ece435373f8343c85b78674dadfc7e146f882b4f"
  let shared = "4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742"

  @Test func bothSidesReachThePublishedSecret() throws {
    #expect(try Sodium.x25519(alice).hex == alicePublic)
    #expect(try Sodium.x25519(bob).hex == bobPublic)
    #expect(try Sodium.x25519(alice, hex(bobPublic)).hex == shared)
    #expect(try Sodium.x25519(bob, hex(alicePublic)).hex == shared)
  }

  @Test(arguments: [same(0, count: 32), [1] + same(0, count: 31), same(9, count: 31), []])
  func aPointOfLowOrderOrTheWrongSizeIsRefused(point: [UInt8]) {
    #expect(throws: Unauthentic.self) { try Sodium.x25519(alice, point) }
  }
}
