import CofferSystem
import Testing

@testable import CofferCrypto

struct DayLinkTests {
  /// The expected values come from HKDF written out with Python's `hmac`.
  @Test func followsTheFormat() throws {
    let first = try #require(DayLink(day: 7, secret: SecretBytes(copying: UInt8(0)..<32)))
    let link = first.advanced(to: 8).advanced(to: 10)
    #expect(
      link.secret.withCopy(\.hex)
        == "34697b93575d4c59d57e86e943aaaedf3e165a31f2f8f7aaeced83a13dc750c6")
    #expect(
      link.sealing.bytes.withCopy(\.hex)
        == "c218932e0f7ef03472af128335991544be8ae3ad125109b962d63fca32078bd8")
    #expect(DayLink(day: 7, secret: .random(count: 31)) == nil)
  }
}
