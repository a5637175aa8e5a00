import CofferCredentials
import CofferCrypto
import CofferSystem
import Testing

struct PasskeyTests {
  /// An Ed25519 key whose seed is the bytes 1 to 32.
  private static let key = "MC4CAQAwBQYDK2VwBCIEIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"

  private func passkey(id: String = "-_8", key: String = PasskeyTests.key) throws -> Passkey {
    try Passkey(relyingParty: "Example.org", credentialID: id, userHandle: "AQ==", key: key)
  }

  @Test func isKeptAsAURI() throws {
    var passkey = try passkey()
    #expect(passkey.uri == "passkey://example.org?id=-_8&handle=AQ&key=\(Self.key)")
    (passkey.userName, passkey.displayName) = ("a+b&c=d", " Änn %41\n")
    (passkey.relyingPartyName, passkey.extensions) = ("Example?", #"{"payments": true}"#)
    (passkey.counter, passkey.isDiscoverable) = (.max, false)
    #expect(try Passkey(parsing: passkey.uri) == passkey)
  }

  @Test func readsItsKeyFromPEM() throws {
    #expect(try passkey(key: passkey().pem) == passkey())
    #expect(throws: Never.self) { try passkey().signingKey().sign([1], hash: .sha256) }
  }

  @Test func namesWhatIsWrong() {
    #expect(throws: PasskeyError.missing("credential id")) { try passkey(id: "") }
    #expect(throws: PasskeyError.damaged("credential id")) { try passkey(id: "?") }
    #expect(throws: PasskeyError.damaged("private key")) { try passkey(key: "AAAA").signingKey() }
    #expect(throws: PasskeyError.notAPasskey) { try Passkey(parsing: "hunter2") }
  }
}
