import CofferCrypto
import CofferSystem
import Testing

struct PINHashTests {
  /// Worked out apart from Coffer, with Python's `hmac` and libsodium's Argon2id.
  @Test(arguments: [
    ("1234", 0, "6709dd611405ead24185a6e03d1f531f0c111a3c14198404301d7e3dc5185a99"),
    ("0000", 0, "ccec33ab20a8e83d9b20ba8aa63a22377ae73ab42e0d42f09c99f2f11d113737"),
    ("9999", 1, "a275bc919ac6991c3635be1c152d7ab08278e03837b7c1e96e053a02ae642504"),
  ])
  func matchesKnownAnswers(pin: String, entry: Int, authorization: String) throws {
    let hash = try PINHash(pin: text(pin), store: "store-1", salt: Array(0..<16), cost: cheap)
    #expect(hash.entry == entry)
    #expect(hash.authorization.plain.hex == authorization)
  }
}
