import CofferCredentials
import CofferCrypto
import CofferSystem
import CofferTestSupport
import Testing

@Suite struct OneTimeCodeTests {
  /// The RFCs' key: the ten digits, over and over.
  private static func secret(_ count: Int) -> String {
    Base32(encoding: (0..<count).map { UInt8(48 + ($0 + 1) % 10) }).text
  }

  @Test func givesTheCodesOfRFC4226() throws {
    let codes = try (0..<10).map {
      try OneTimeCode(kind: "hotp", secret: Self.secret(20), counter: "\($0)")
        .code(at: Instant(seconds: 99))
    }
    #expect(
      codes.joined(separator: " ")
        == "755224 287082 359152 969429 338314 254676 287922 162583 399871 520489")
  }

  @Test(arguments: [
    (59, ["94287082", "46119246", "90693936"]),
    (1_111_111_109, ["07081804", "68084774", "25091201"]),
    (1_111_111_111, ["14050471", "67062674", "99943326"]),
    (1_234_567_890, ["89005924", "91819424", "93441116"]),
    (2_000_000_000, ["69279037", "90698825", "38618901"]),
    (20_000_000_000, ["65353130", "77737706", "47863826"]),
  ])
  func givesTheCodesOfRFC6238(seconds: Int, expected: [String]) throws {
    let codes = try zip(["SHA1", "sha-256", "HmacSHA512"], [20, 32, 64]).map {
      try OneTimeCode(secret: Self.secret($1), algorithm: $0, digits: "8")
        .code(at: Instant(seconds: Int64(seconds)))
    }
    #expect(codes == expected)
  }

  /// RFC 4226, appendix D, has the whole numbers.
  @Test func givesNineAndTenDigits() throws {
    func code(_ digits: String, _ counter: String) throws -> String {
      try OneTimeCode(kind: "hotp", secret: Self.secret(20), digits: digits, counter: counter)
        .code(at: Instant(seconds: 0))
    }
    #expect(
      try [code("10", "0"), code("10", "2"), code("9", "0")] == [
        "1284755224", "0137359152", "284755224",
      ])
  }

  /// The code is 1094287082, of RFC 4226, in Steam's base 26 with the lowest digit first.
  @Test(arguments: [
    "steam://%", "otpauth://steam/a?secret=%", "otpauth://totp/a?secret=%&digits=5&encoder=steam",
    "otpauth://totp/Steam:a?secret=%&issuer=Steam",
  ])
  func knowsSteam(form: String) throws {
    let code = try OneTimeCode(parsing: form.replacing("%", with: Self.secret(20)))
    #expect(try code.code(at: Instant(seconds: 59)) == "PV9M4")
  }

  @Test(arguments: [
    "GEZDGNBVGY", "gezd gnbv gy\n", "GEZD-GNBV-GY======", "GEZDGNBVGY=", "GEZD\u{a0}GNBVGY",
    "otpauth://totp/?secret=GEZDGNBVGY%3D%3D", " OTPAUTH://TOTP?Secret=gezd+gnbv%20gy&period=\r\n",
  ])
  func readsSecretsAsPeopleHaveThem(text: String) throws {
    #expect(try OneTimeCode(parsing: text).secret.decoded == SecretBytes(copying: "123456".utf8))
  }

  @Test(arguments: [
    ("Acme%3A%20EU:ann?", "Acme: EU", "ann"), ("Acme%3A%20EU:ann?issuer=Acme", "Acme", "ann"),
    ("Acme:%20EU:ann?issuer=Acme:+EU", "Acme: EU", "ann"), ("Acme%3A%20ann?", "Acme", "ann"),
    ("Acme%3A%20EU%3Aann?issuer=Acme%3A%20EU", "Acme: EU", "ann"),
    ("a+b@c.de?issuer=Air+Canada", "Air Canada", "a+b@c.de"), ("C#:100%?", "C#", "100%"),
    ("Acme:ann:2?issuer=Acme", "Acme", "ann:2"), ("?", "", ""),
  ])
  func readsLabels(label: String, issuer: String, account: String) throws {
    let code = try OneTimeCode(parsing: "otpauth://totp/\(label)&secret=MZXW6")
    #expect([code.label.issuer, code.label.account] == [issuer, account])
    #expect(try OneTimeCode(parsing: code.uri) == code)
  }

  @Test func keepsSettingsAfterAnHTMLAmpersand() throws {
    #expect(try OneTimeCode(parsing: "otpauth://totp/a?secret=MZXW6&amp;digits=8").digits == 8)
  }

  @Test(arguments: [
    ("totp://junk", OneTimeCodeError.notOTPAuth), ("https://a.example/?secret=MZXW6", .notOTPAuth),
    ("otpauth:totp", .notOTPAuth), ("otpauth-migration://offline?data=", .migration),
    ("", .noSecret), ("A", .noSecret), ("654 327", .codeForSecret), ("MZ=XW6", .notBase32),
    (String(repeating: "A", count: 2000), .longSecret),
    ("otpauth://totp/a", .noSecret), ("otpauth://motp/a?secret=MZXW6", .kind),
    ("otpauth:///a?secret=MZXW6", .kind), ("&encoder=yandex", .kind), ("&period=0", .period),
    ("&period=-30", .period), ("&period=1.5", .period), ("&digits=5", .digits),
    ("&digits=11", .digits), ("&algorithm=MD5", .algorithm), ("&secret=MZXW7", .contradiction),
    ("otpauth://hotp/a?secret=MZXW6&counter=-1", .counter),
    ("otpauth://hotp/a?secret=MZXW6&counter=9223372036854775807", .counter),
  ])
  func refusesWhatWouldGiveAWrongCode(text: String, error: OneTimeCodeError) {
    let whole = text.hasPrefix("&") ? "otpauth://totp/a?secret=MZXW6" + text : text
    #expect(throws: error) { try OneTimeCode(parsing: whole) }
  }

  @Test func anyAccountSurvivesItsURI() throws {
    var random = SeededGenerator(seed: 6238)
    func name() -> String {
      String(
        (0..<Int.random(in: 0...6, using: &random)).compactMap { _ in
          "aé: %+&=?#/3A😀".randomElement(using: &random)
        })
    }
    for count in 1...500 {
      let key = (0...count % 70).map { _ in UInt8.random(in: 0...255, using: &random) }
      let code = try OneTimeCode(
        kind: OneTimeCode.Kind.allCases[count % 3].rawValue, secret: Base32(encoding: key).text,
        digits: "\(6 + count % 5)", period: "\(count)", counter: "\(count)",
        label: count % 2 == 0
          ? AccountLabel(issuer: name(), account: name())
          : AccountLabel(issuer: name(), name: name()))
      #expect(code.secret.decoded == SecretBytes(copying: key))
      #expect(try OneTimeCode(parsing: code.uri) == code, "\(code.uri)")
    }
  }
}
