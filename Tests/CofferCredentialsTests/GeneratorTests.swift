import CofferCrypto
import CofferSystem
import Testing

@testable import CofferCredentials

@Suite struct GeneratorTests {
  @Test func theWordListIsTheEFFs() {
    #expect(Set(effWords).count == 7776)
    #expect(
      sha256(Array(effWords.joined(separator: " ").utf8)).hex
        == "c523ba7b5e0d3f77cc6cf0d83bed3f250143c0c90c255d6a646dd992f8453675")
  }

  /// Two digits and one letter make 3^4 - 2^4 - 1 = 64 passwords that have both classes.
  @Test func everyPasswordThatFitsIsAsLikelyAsTheNext() throws {
    let generator = try #require(
      Generator(
        length: 4, classes: [.lowercase, .digits], excluding: "bcdefghijklmnopqrstuvwxyz23456789"))
    var counts: [[UInt8]: Double] = [:]
    for _ in 0..<12_800 { counts[generator.next(), default: 0] += 1 }
    #expect(counts.count == 64 && counts.keys.allSatisfy { $0.contains(97) && $0.min() != 97 })
    // With 63 degrees of freedom, a fair generator passes 160 less than once in a billion runs.
    #expect(counts.values.reduce(0) { $0 + ($1 - 200) * ($1 - 200) / 200 } < 160)
  }

  /// A byte taken modulo 62 would draw eight of the characters a quarter more often.
  @Test func noCharacterIsFavoured() throws {
    let generator = try #require(
      Generator(length: 1000, classes: [.lowercase, .uppercase, .digits]))
    var counts: [UInt8: Double] = [:]
    for _ in 0..<62 { for byte in generator.next() { counts[byte, default: 0] += 1 } }
    #expect(counts.count == 62)
    #expect(counts.values.reduce(0) { $0 + ($1 - 1000) * ($1 - 1000) / 1000 } < 160)
  }

  @Test func bitsAreThoseOfTheResults() {
    #expect(Generator(words: 6).bits == 77)
    #expect(Generator(length: 6, classes: [.digits])?.bits == 19)
    // 4! × 26 × 26 × 10 × 13 is just over 2^21, where 75^4 is nearly 2^25.
    #expect(Generator(length: 4)?.bits == 21)
    #expect(Generator(length: 1024)?.bits == 6378)
  }

  @Test func aClassCannotBeEmptied() {
    #expect(Generator(classes: []) == nil && Generator(excluding: "0123456789") == nil)
  }
}
