import CofferSystem
import CofferTestSupport
import Testing

struct FoldingTests {
  @Test(arguments: [
    ("", ""), ("@AZ[`az{", "@az[`az{"), ("Caf\u{e9}", "cafe"), ("CAFE\u{301}", "cafe"),
    ("Straße", "strasse"), ("Łódź", "lodz"), ("SØREN Æ", "soren ae"), ("İı", "ii"),
    ("Việt Đ", "viet d"),
    ("ΟΔΌΣ οδός", "οδοσ οδοσ"), ("Ёж", "еж"), ("Ｗｉ\u{fb01}™", "wifitm"), ("co\u{ad}op", "coop"),
    ("\u{ad}", ""), ("é\0É", "e\0e"),
    ("\u{5e9}\u{5c1}\u{5b8}\u{5dc}\u{5d5}\u{5b9}\u{5dd}", "\u{5e9}\u{5dc}\u{5d5}\u{5dd}"),
    ("\u{623}\u{64e}\u{62d}\u{652}\u{645}\u{62f}", "\u{627}\u{62d}\u{645}\u{62f}"),
  ])
  func caseAndAccentsGo(text: String, expected: String) {
    #expect(text.utf8.folded == Array(expected.utf8))
  }

  @Test(arguments: [("が", "か"), ("कि", "क")])
  func marksThatMakeALetterStay(text: String, bare: String) {
    #expect(text.utf8.folded != bare.utf8.folded)
  }

  @Test func anyBytesFoldToTextThatFoldsNoFurther() {
    var random = SeededGenerator(seed: 1)
    for _ in 0..<1000 {
      let folded = random.bytes(random.number(below: 16)).folded
      #expect(String(validating: folded, as: UTF8.self) != nil)
      #expect(folded.folded == folded)
    }
  }

  @Test func canonicalEqualityIgnoresOnlyHowAccentsAreEncoded() {
    #expect("\u{e9}".utf8.isCanonicallyEqual(to: "e\u{301}".utf8))
    #expect(!"\u{e9}".utf8.isCanonicallyEqual(to: "e".utf8))
    #expect(!"\u{fb01}".utf8.isCanonicallyEqual(to: "fi".utf8))
    #expect([0xff].isCanonicallyEqual(to: [0xff]))
    #expect(![0xff].isCanonicallyEqual(to: [0xfe]))
    #expect(!"\u{fffd}".utf8.isCanonicallyEqual(to: [0xff]))
  }

  @Test func columns() { #expect("aé日\u{301}".unicodeScalars.map(\.columns) == [1, 1, 2, 0]) }
}
