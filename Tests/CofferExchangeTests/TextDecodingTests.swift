import CofferExchange
import CofferKit
import CofferKitTestSupport
import CofferSystem
import Testing

struct TextDecodingTests {
  let text = "title,password\nБанк,пароль-7 🔑\n"
  /// `a`, a line end, and `пароль` in Windows-1251.
  let cyrillic: [UInt8] = [97, 10, 0xef, 0xe0, 0xf0, 0xee, 0xeb, 0xfc]

  func utf16(_ text: String, isBigEndian: Bool) -> [UInt8] {
    text.utf16.flatMap { unit in
      (isBigEndian ? [8, 0] : [0, 8]).map { UInt8(truncatingIfNeeded: unit >> $0) }
    }
  }

  @Test func unicodeThatSaysWhatItIsNeedsNoName() throws {
    let long = String(repeating: text, count: 5000)
    for text in [text, long, ""] {
      let marked = "\u{feff}" + text
      let files = [
        Array(text.utf8), Array(marked.utf8), utf16(marked, isBigEndian: true),
        utf16(marked, isBigEndian: false),
      ]
      for file in files { #expect(try DecodedText(file).bytes == Array(text.utf8)) }
      for file in files.dropFirst() {
        #expect(try DecodedText(file, encoding: "windows-1251").bytes == Array(text.utf8))
      }
    }
  }

  @Test func anythingElseIsRefusedUntilItIsNamed() throws {
    #expect(failure { try DecodedText(cyrillic) }?.reason == .encodingNeeded(line: 2))
    #expect(try DecodedText(cyrillic, encoding: "windows-1251").bytes.text == "a\nпароль")
    let unmarked = utf16(text, isBigEndian: false)
    #expect(failure { try DecodedText(unmarked) }?.reason == .encodingNeeded(line: 1))
    #expect(try DecodedText(unmarked, encoding: "UTF-16LE").bytes.text == text)
  }

  @Test func aNameThatUTF8ContradictsIsRefused() throws {
    let refusal = failure { try DecodedText(Array(text.utf8), encoding: "iso-8859-5") }
    #expect(refusal?.message.remedies == [.nameNoEncoding])
    #expect(try DecodedText(Array(text.utf8), encoding: "utf-8").bytes.text == text)
    #expect(try DecodedText(Array("plain".utf8), encoding: "windows-1251").bytes.text == "plain")
  }

  @Test func theMarkOfUTF32IsNotTakenForThatOfUTF16() throws {
    #expect(try DecodedText([0xff, 0xfe, 0, 0, 0x3f, 4, 0, 0]).bytes.text == "п")
    #expect(try DecodedText([0, 0, 0xfe, 0xff, 0, 0, 4, 0x3f]).bytes.text == "п")
  }

  @Test func aLastLetterThatCouldTakeAnAccentIsKept() throws {
    #expect(try DecodedText([97, 98], encoding: "windows-1258").bytes.text == "ab")
  }

  @Test(arguments: ["", "no-such", "ASCII//IGNORE", "ASCII", "UTF-8"])
  func noNameMakesItDropBytes(name: String) {
    #expect(failure { try DecodedText(cyrillic, encoding: name) }?.kind == .invalid)
  }

  @Test func markedTextThatIsCutShortIsDamaged() {
    let file = Array(utf16("\u{feff}" + text, isBigEndian: false).dropLast())
    #expect(failure { try DecodedText(file) }?.kind == .damaged)
  }
}
