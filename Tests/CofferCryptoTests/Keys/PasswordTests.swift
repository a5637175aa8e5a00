import CofferSystem
import Testing

@testable import CofferCrypto

struct PasswordTests {
  static let cheapCosts: [PasswordCost] = [
    .argon2id(kibibytes: 8, passes: 1), .scrypt(logN: 1, r: 1, p: 1), .pbkdf2(rounds: 1),
  ]

  private let storeSecret = StoreSecret()
  private let salt = run(0, count: 32)

  private func master(_ password: some Collection<UInt8>, _ cost: PasswordCost) throws -> Key<
    Role.Master
  > {
    try Key(password: secret(password), secret: storeSecret, salt: salt, cost: cost)
  }

  @Test(arguments: cheapCosts)
  func anAccentMayBeTypedEitherWay(cost: PasswordCost) throws {
    #expect(try master("caf\u{e9}".utf8, cost) == master("cafe\u{301}".utf8, cost))
  }

  @Test(arguments: cheapCosts)
  func everyOtherDifferenceCounts(cost: PasswordCost) throws {
    let long = String(repeating: "x", count: 199)
    // HMAC pads its key with zeros, so unframed, "a" and "a\0" would be one password.
    let texts = ["", "a", "A", "a ", "a\0", "a\0b", "\u{e1}", long, long + "a", long + "b"]
    let passwords = texts.map { Array($0.utf8) } + [[0xfe], [0xff], Array("\u{fffd}".utf8)]
    #expect(try Set(passwords.map { try master($0, cost).bytes.hex }).count == passwords.count)
  }

  @Test(arguments: cheapCosts)
  func theSecretKeyAndAllOfTheSaltCount(cost: PasswordCost) throws {
    let (password, key) = (secret([1]), try master([1], cost))
    #expect(try key != Key(password: password, secret: StoreSecret(), salt: salt, cost: cost))
    let other = salt.dropLast() + [0xff]
    #expect(try key != Key(password: password, secret: storeSecret, salt: Array(other), cost: cost))
  }

  @Test(arguments: [
    ("", ""), ("Plain \t", "Plain \t"), ("\u{e9}", "e\u{301}"),
    ("\u{fb01}\u{2460}\u{ff21}", "fi1A"),
    ("\u{a0}", " "), ("\u{d55c}", "\u{1112}\u{1161}\u{11ab}"),
    ("q\u{307}\u{323}", "q\u{323}\u{307}"),
    ("a\0\u{ad}\u{ffff}\u{10ffff}", "a\0\u{ad}\u{ffff}\u{10ffff}"),
  ])
  func normalisationIsNFKD(typed: String, expected: String) {
    #expect(secret(typed.utf8).normalized.hex == expected.utf8.hex)
  }

  @Test(arguments: [1, 2, 1000])
  func theCharacterThatGrowsMostFits(count: Int) {
    let phrase =
      "\u{635}\u{644}\u{649} \u{627}\u{644}\u{644}\u{647} \u{639}\u{644}\u{64a}\u{647} \u{648}\u{633}\u{644}\u{645}"
    let typed = secret(String(repeating: "\u{fdfa}", count: count).utf8)
    #expect(typed.normalized == secret(String(repeating: phrase, count: count).utf8))
  }

  @Test(arguments: ["e9", "c3a9ff", "c3", "c080", "eda080", "f4908080"])
  func whatIsNotUTF8StaysAsItIs(digits: String) {
    #expect(secret(hex(digits)).normalized.hex == digits)
  }

  @Test(arguments: [0, 15, 17, 32])
  func aSecretKeyOfAnotherSizeIsRefused(size: Int) {
    #expect(StoreSecret(.random(count: size)) == nil)
  }
}
