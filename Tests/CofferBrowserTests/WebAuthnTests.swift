import CofferCredentials
import CofferCrypto
import CofferExchange
import CofferSystem
import CofferTestSupport
import Testing

struct WebAuthnTests {
  @Test(
    arguments: [
      ("https://example.com", nil, nil),
      ("https://a.b.example.com:8443", "example.com", nil),
      ("https://example.com", "Example.COM", nil),
      ("https://xn--mnchen-3ya.de", "m\u{fc}nchen.de", nil),
      ("http://localhost:8080", "localhost", nil),
      ("https://x.github.io", "x.github.io", nil),
      ("https://x.github.io", "github.io", .wrongRelyingParty),
      ("https://example.co.uk", "co.uk", .wrongRelyingParty),
      ("https://example.com", "com", .wrongRelyingParty),
      ("https://example.com", "", .wrongRelyingParty),
      ("https://example.com", "a.example.com", .wrongRelyingParty),
      ("https://a.example.com", "b.example.com", .wrongRelyingParty),
      ("https://badexample.com", "example.com", .wrongRelyingParty),
      ("https://example.com.evil.test", "example.com", .wrongRelyingParty),
      ("https://example.com@evil.test", "example.com", .wrongRelyingParty),
      ("https://x.s3.amazonaws.com", "amazonaws.com", .wrongRelyingParty),
      ("http://example.com", nil, .insecureOrigin),
      ("http://localhost.evil.test", nil, .insecureOrigin),
      ("null", nil, .insecureOrigin),
      ("https://127.0.0.1", nil, .notADomain),
      ("https://[::1]", nil, .notADomain),
    ] as [(String, String?, WebAuthnRefusal?)])
  func aPageSpeaksOnlyForItsOwnSite(origin: String, party: String?, refusal: WebAuthnRefusal?)
    throws
  {
    let request = PasskeyRequest(
      origin: origin, relyingParty: party, challenge: [1], credentials: [], verification: .preferred
    )
    var thrown: WebAuthnRefusal?
    do { _ = try Ceremony(request, domains: Domains()) } catch let error as WebAuthnRefusal {
      thrown = error
    }
    #expect(thrown == refusal)
  }

  /// The vectors choose their flags and their AAGUID at random, so those are taken from them.
  @Test(.enabled(if: samplesAreExpected)) func theStandardsAuthenticatorDataIsReproduced() throws {
    let file = try JSON(parsing: sample("standards/webauthn-vectors.json"))
    let party = try #require(file["rpId"].text)
    var checked = 0
    for vector in file["vectors"].elements {
      func bytes(_ part: String, _ name: String) throws -> [UInt8] {
        let text = try #require(vector[part][name].text)
        return try #require([UInt8](hex: text.utf8))
      }
      let name = try #require(vector["id"].text)
      let object = try bytes("registration", "attestationObject")
      let start = try #require(object.firstRange(of: sha256(Array(party.utf8)))).lowerBound
      let (expected, id) = (Array(object[start...]), try bytes("registration", "credential_id"))
      guard let key = Self.key(of: name, cose: Array(expected[(55 + id.count)...])) else {
        continue
      }
      let made = try AuthenticatorData(
        relyingParty: party, flags: .init(rawValue: expected[32] & 0x1d), credentialID: id,
        key: key, model: bytes("registration", "aaguid"))
      #expect(made.bytes == expected, "\(name)")
      #expect(!name.hasPrefix("none") || made.unattested == object, "\(name)")
      let signed = try bytes("authentication", "authenticatorData")
      let flags = AuthenticatorData.Flags(rawValue: signed[32])
      #expect(AuthenticatorData(relyingParty: party, flags: flags, counter: 0).bytes == signed)
      checked += 1
    }
    #expect(checked == 12)
  }

  private static func key(of name: String, cose: [UInt8]) -> SigningKey.Public? {
    if name.contains("es256") {
      return .ecdsa(.p256, point: [4] + Array(cose[10..<42]) + Array(cose[45...]))
    }
    if name.contains("eddsa") { return .ed25519(Array(cose[10...])) }
    guard name.contains("rs256") else { return nil }
    return .rsa(modulus: Array(cose[11...].dropLast(5)), exponent: [1, 0, 1])
  }
}
