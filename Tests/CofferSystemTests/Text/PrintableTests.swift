import CofferSystem
import CofferTestSupport
import Testing

struct PrintableTests {
  @Test(arguments: ["", "plain ~", "caf\u{e9} 日本語 👩‍👧", "\u{fffd}"])
  func ordinaryTextIsUnchanged(text: String) { #expect(text.utf8.printable == text) }

  @Test(arguments: [
    ("\u{1b}[2J", #"\x1b[2J"#), ("a\r\n\t\0\u{7f}", #"a\x0d\x0a\x09\x00\x7f"#),
    ("\u{9b}é", #"\xc2\x9bé"#), ("a\u{202e}gpj", #"a\xe2\x80\xaegpj"#),
    ("\u{2066}", #"\xe2\x81\xa6"#),
  ])
  func whatSteersATerminalIsEscaped(text: String, expected: String) {
    #expect(text.utf8.printable == expected)
  }

  @Test(
    arguments: [
      ([0xff, 0x61], #"\xffa"#), ([0xe2, 0x80, 0x61], #"\xe2\x80a"#), ([0x61, 0xc3], #"a\xc3"#),
      ([0xc0, 0x9b], #"\xc0\x9b"#), ([0xed, 0xa0, 0x80, 0xc3, 0xa9], #"\xed\xa0\x80é"#),
    ] as [([UInt8], String)])
  func whatIsNotUTF8IsEscaped(bytes: [UInt8], expected: String) {
    #expect(bytes.printable == expected)
  }

  @Test func chosenControlCodesAreKept() {
    #expect("a\n\tb\r".utf8.printable(keeping: [9, 10]) == "a\n\tb\\x0d")
  }

  @Test func anyBytesPrintSafelyAndNoneIsLost() {
    var random = SeededGenerator(seed: 1)
    for _ in 0..<1000 {
      let bytes = random.bytes(random.number(below: 24)).filter { $0 != UInt8(ascii: "\\") }
      let text = bytes.printable
      #expect(!text.unicodeScalars.contains { $0.steersTerminal })
      let pieces = Array(text.utf8).split(
        separator: UInt8(ascii: "\\"), omittingEmptySubsequences: false)
      let escaped = pieces.dropFirst().flatMap {
        ([UInt8](hex: $0.dropFirst().prefix(2)) ?? []) + $0.dropFirst(3)
      }
      #expect(Array(pieces[0]) + escaped == bytes)
    }
  }
}
