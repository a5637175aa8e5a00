import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferCrypto

struct SecretBytesTests {
  @Test func equalityIsOfContentAndLength() {
    #expect(secret([1, 2]) == secret([1, 2]))
    #expect(secret([]) == secret([]))
    #expect(secret([1, 2]) != secret([1, 3]))
    #expect(secret([1, 2]) != secret([1, 2, 0]))
  }

  @Test func nothingThatHoldsASecretPrintsIt() throws {
    func shown(filledWith byte: UInt8) throws -> [String] {
      let bytes = secret(same(byte, count: 32))
      let key = Key<Role.Content>(bytes: bytes)
      let holders: [Any] = [
        bytes, key, [key], key.chunks(of: Identifier(high: 0, low: 0), cipher: .aes256GCM),
        try #require(StoreSecret(secret(same(byte, count: 16)))),
      ]
      return holders.map { holder in
        var text = String(reflecting: holder)
        print(holder, to: &text)
        dump(holder, to: &text)
        return text
      }
    }
    // Text that is the same for two secrets says nothing about either.
    #expect(try shown(filledWith: 65) == shown(filledWith: 66))
    #expect("\(secret([65]))" == "(secret)")
    #expect(Mirror(reflecting: secret([65])).children.isEmpty)
  }

  @Test(
    arguments: [
      ("", ""), ("\n", ""), ("ab", "ab"), ("ab\n", "ab"), ("ab\r\n", "ab"), ("ab\r", "ab\r"),
      ("ab\n\n", "ab\n"), (" a\nb\n", " a\nb"), ("a\0b", "a\0b"), ("abcd", "abcd"),
      ("abcd\r\n", "abcd"),
      ("abcde", nil), ("abcde\n", nil), ("abcd\n\n", nil), ("abcd\r\nx", nil),
      ("abcde\r\nmore", nil),
    ] as [(String, String?)])
  func readingDropsOneLineEndAndKeepsToItsLimit(input: String, expected: String?) throws {
    let folder = try TemporaryFolder()
    try DiskFiles().write(Array(input.utf8), to: folder["input"])
    let read = try SecretBytes.read(from: Descriptor(reading: folder["input"]), limit: 4)
    #expect(read?.hex == expected?.utf8.hex)
  }

  @Test func readingEndsEvenIfTheInputDoesNot() throws {
    let endless = try Descriptor(reading: "/dev/zero")
    #expect(try SecretBytes.read(from: endless, limit: 100) == nil)
    #expect(throws: Cancelled.self) {
      try SecretBytes.read(from: endless, limit: 100, until: Cancellation { true })
    }
  }
}
