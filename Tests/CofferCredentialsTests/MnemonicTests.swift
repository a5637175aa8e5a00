import CofferCrypto
import CofferSystem
import CofferTestSupport
import Foundation
import Testing

@testable import CofferCredentials

struct MnemonicTests {
  private static let phrase =
    "ozone drill grab fiber curtain grace pudding thank cruise elder eight picnic"
  private static let entropy = "9e885d952ad362caeb4efe34a8e91bd2"
  private static let words = phrase.split(separator: " ").map(String.init)

  private func read(_ phrase: String, counts: [Int] = [12, 15, 18, 21, 24]) throws -> String {
    try Mnemonic.entropy(of: SecretBytes(copying: phrase.utf8), counts: counts).withCopy(\.hex)
  }

  private func refusal(of phrase: String, counts: [Int] = [12]) -> String? {
    #expect(throws: MnemonicError.self) { try read(phrase, counts: counts) }?.description
  }

  /// From `vectors.json` of trezor/python-mnemonic, which BIP39 names as its test vectors.
  @Test(arguments: [
    (String(repeating: "00", count: 16), String(repeating: "abandon ", count: 11) + "about"),
    (
      String(repeating: "7f", count: 16),
      "legal winner thank year wave sausage worth useful legal winner thank yellow"
    ),
    (String(repeating: "ff", count: 24), String(repeating: "zoo ", count: 17) + "when"),
    (String(repeating: "ff", count: 32), String(repeating: "zoo ", count: 23) + "vote"),
    (entropy, phrase),
  ])
  func aPublishedVector(entropy: String, phrase: String) throws {
    let bytes = try #require([UInt8](hex: entropy.utf8))
    #expect(Mnemonic.words(for: SecretBytes(copying: bytes)).joined(separator: " ") == phrase)
    #expect(try read(phrase) == entropy)
  }

  @Test(.enabled(if: samplesAreExpected))
  func allPublishedEnglishVectors() throws {
    let file = Data(try sample("standards/bip39-vectors.json"))
    let vectors = try #require(
      try JSONDecoder().decode([String: [[String]]].self, from: file)["english"])
    #expect(vectors.count == 24)
    for vector in vectors { try aPublishedVector(entropy: vector[0], phrase: vector[1]) }
  }

  @Test func theWordListIsTheStandardOne() {
    let file = englishWords.map { $0 + "\n" }.joined()
    #expect(
      sha256(Array(file.utf8)).hex
        == "2f5eed53a4727b4bf8880d8f3f199efc90e58503646d9ff8eff3a2ed3b24dbda")
  }

  @Test(arguments: [16, 20, 24, 28, 32])
  func anyBytesComeBack(size: Int) throws {
    var random = SeededGenerator(seed: size)
    for _ in 0..<20 {
      let bytes = random.bytes(size)
      let words = Mnemonic.words(for: SecretBytes(copying: bytes))
      #expect(words.count == size * 3 / 4)
      #expect(try read(words.joined(separator: " ")) == bytes.hex)
    }
  }

  static let copies: [String] = [
    phrase.uppercased(),
    "  " + words.joined(separator: ",\t") + ".\r\n",
    words.joined(separator: "-"),
    "\u{feff}" + words.joined(separator: "\u{a0}"),
    phrase.replacing("fi", with: "\u{fb01}"),
    (0..<12).map { "\($0 + 1). \(words[$0])" }.joined(separator: "\n"),
    (0..<12).map { "\($0 + 1)\(words[$0])" }.joined(separator: " "),
    (0..<6).map { "0\($0 + 1)) \(words[$0])   \($0 + 7)) \(words[$0 + 6])\n" }.joined(),
    "1: \(words[..<6].joined(separator: " "))\n2: \(words[6...].joined(separator: " "))",
    "99999999999999999999999 " + phrase,
  ]

  @Test(arguments: copies)
  func aPhraseIsReadAsPeopleCopyIt(copy: String) throws { #expect(try read(copy) == Self.entropy) }

  @Test func aWrongCountIsGiven() {
    #expect(
      refusal(of: "") == "There should be 12 words, but there are 0. Check that each is there once."
    )
    #expect(
      refusal(of: "ozone", counts: [12, 18, 24])
        == "There should be 12, 18 or 24 words, but there is 1. Check that each is there once.")
    #expect(
      refusal(of: Self.phrase + " picnic")
        == "There should be 12 words, but there are 13. Check that each is there once.")
  }

  @Test(arguments: [
    ("curtian", "Did you mean 'curtain'?"), ("curt", "Did you mean 'curtain', 'cart' or 'hurt'?"),
    ("curta1n", "Did you mean 'curtain'?"), ("qqqqqqqq", "Check its spelling."),
  ])
  func aMistypedWordIsNamedByItsPosition(typed: String, advice: String) {
    let expected = "Word 5 is mistyped: it is not in the word list. " + advice
    #expect(refusal(of: Self.phrase.replacing("curtain", with: typed)) == expected)
  }

  @Test func swappedWordsFailTheChecksum() {
    #expect(
      refusal(of: Self.phrase.replacing("ozone drill", with: "drill ozone")) == """
        The words are all in the word list, but one is wrong or out of place. \
        Check each word and their order.
        """)
  }

  @Test func everyBitOfTheChecksumIsChecked() throws {
    // The last word's low four bits are the checksum.
    let first = try #require(englishWords.firstIndex(of: "picnic")) & ~15
    let accepted = englishWords[first..<first + 16].filter {
      (try? read(Self.phrase.replacing("picnic", with: $0))) != nil
    }
    #expect(accepted == ["picnic"])
  }

  @Test func arbitraryBytesAreRefused() {
    var random = SeededGenerator(seed: 1)
    for size in 0..<100 {
      let noise = SecretBytes(copying: random.bytes(size))
      #expect(throws: MnemonicError.self) { try Mnemonic.entropy(of: noise, counts: [12]) }
    }
  }
}
