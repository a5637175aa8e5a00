import Testing

@testable import CofferSystem

struct AssuanTests {
  func read(_ answer: [UInt8], room: Int = 256) throws -> (Assuan.Outcome, [UInt8]) {
    var (rest, buffer) = (answer[...], [UInt8](repeating: 0, count: room))
    let outcome = try buffer.withUnsafeMutableBytes {
      try Assuan.answer(into: $0) {
        let next = rest.popFirst()
        return try #require(next)
      }
    }
    return (outcome, buffer)
  }

  @Test func everyByteComesThroughItsEscape() throws {
    let all = Array(UInt8.min...UInt8.max)
    let (outcome, data) = try read(Array("D \(all.map { "%" + [$0].hex }.joined())\nOK\n".utf8))
    #expect(outcome == .done(count: 256) && data == all)
  }

  @Test func anErrorsCodeIsReadWithoutItsSource() throws {
    let (outcome, _) = try read(Array("S BUTTON_INFO close\nERR 83886179 Not now\n".utf8))
    #expect(outcome == .failed(code: 99, text: "Not now"))
  }

  @Test(arguments: ["Password:\n", "ERR\n", "ERR x\n", "D %zz\nOK\n", "OKAY\n"])
  func whatIsNoAnswerIsRefused(text: String) {
    #expect(throws: Malformed.self) { try read(Array(text.utf8)) }
  }

  @Test func aSecretIsNeverCutShort() {
    #expect(throws: AnswerTooLong(limit: 3)) { try read(Array("D four\nOK\n".utf8), room: 3) }
  }

  @Test(arguments: ["%", "\n", "\r", "é", "😀"])
  func anyTextMakesOneWholeLine(character: String) {
    let line = Assuan.line("SETDESC", String(repeating: character, count: 2000))
    #expect((Assuan.lineLimit - 3...Assuan.lineLimit).contains(line.count - 1))
    #expect(line.firstIndex { $0 < 32 } == line.count - 1)
    #expect(String(validating: line, as: UTF8.self) != nil)
    #expect(!line.dropLast().suffix(2).contains(UInt8(ascii: "%")))
  }
}
