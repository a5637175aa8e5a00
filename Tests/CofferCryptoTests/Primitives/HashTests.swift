import CofferSystem
import Testing

@testable import CofferCrypto

struct HashTests {
  @Test(arguments: [
    Vector(
      "NIST CAVP SHA256ShortMsg, length 0", "",
      gives: "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"),
    Vector(
      "FIPS 180-2, B.1", "abc",
      gives: "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"),
    Vector(
      "FIPS 180-2, B.2", "abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq",
      gives: "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1"),
    Vector(
      "FIPS 180-2, B.3", String(repeating: "a", count: 1_000_000),
      gives: "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0"),
  ])
  func sha256Vectors(vector: Vector<String>) {
    #expect(sha256(Array(vector.input.utf8)) == vector.output)
  }

  typealias HMAC = Vector<(key: [UInt8], message: [UInt8])>

  static let hmacVectors: [HMAC] = [
    HMAC(
      "RFC 4231, case 1", (same(0x0b, count: 20), Array("Hi There".utf8)),
      gives: "b0344c61d8db38535ca8afceaf0bf12b881dc200c9833da726e9376c2e32cff7"),
    HMAC(
      "RFC 4231, case 2", (Array("Jefe".utf8), Array("what do ya want for nothing?".utf8)),
      gives: "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843"),
    HMAC(
      "RFC 4231, case 3", (same(0xaa, count: 20), same(0xdd, count: 50)),
      gives: "773ea91e36800e46854db8ebd09181a72959098b3ef8c122d9635514ced565fe"),
    HMAC(
      "RFC 4231, case 4", (run(1, count: 25), same(0xcd, count: 50)),
      gives: "82558a389a443c0ea4cc819899f2083a85f0faa3e578f8077a2e3ff46729665b"),
    HMAC(
      "RFC 4231, case 6",
      (
        same(0xaa, count: 131), Array("Test Using Larger Than Block-Size Key - Hash Key First".utf8)
      ), gives: "60e431591ee0b67f0d8a26aacbf5b77f8e0bc6213728c5140546040f0ee37f54"),
    HMAC(
      "RFC 4231, case 7", (same(0xaa, count: 131), Array(longMessage.utf8)),
      gives: "9b09ffa71b942fcb27635fbcd5b0e944bfdc63644f0713938a7f51535c3a35e2"),
  ]

  private static let longMessage = """
    This is a test using a larger than block-size key and a larger than block-size data. The key \
    needs to be hashed before being used by the HMAC algorithm.
    """

  @Test(arguments: hmacVectors)
  func hmac(vector: HMAC) {
    #expect(Sodium.hmacSHA256(vector.input.message, key: secret(vector.input.key)) == vector.output)
  }
}
