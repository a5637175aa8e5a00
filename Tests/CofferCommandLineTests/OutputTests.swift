import CofferSystem
import Foundation
import Testing

@testable import CofferCommandLine

struct OutputTests {
  @Test func json() throws {
    let value: JSON = ["z": [1, true, .null], "a\"": "é\\\n\u{7f}\u{9b}\u{202e}😀", "e": [:]]
    let text = try captured { try $0.json(value) }
    #expect(
      text == #"{"z": [1, true, null], "a\"": "é\\\u000a\u007f\u009b\u202e😀", "e": {}}"# + "\n")
    #expect(throws: Never.self) { try JSONSerialization.jsonObject(with: Data(text.utf8)) }
  }

  @Test func jsonArrays() throws {
    #expect(try captured { try $0.jsonArray([1, 2], JSON.int) } == "[\n  1,\n  2\n]\n")
    #expect(try captured { try $0.jsonArray([], JSON.int) } == "[]\n")
  }

  @Test func largeWritesKeepTheirOrder() throws {
    let large = String(repeating: "x", count: 66_000)
    let text = try captured { for part in ["a", large, "b"] { try $0.write(part) } }
    #expect(text == "a" + large + "b")
  }

  @Test func failedWritesAreThrown() throws {
    let output = Output(try Descriptor(reading: "/dev/null"))
    #expect(throws: SystemError.self) { try sample.run(bytes(["help"]), output: output) }
  }

  @Test func styleIsOffInAPipe() throws {
    #expect(try captured { try $0.write($0.style.red("a")) } == "a")
  }

  @Test func tables() throws {
    let bold = Style(isOn: true).bold("a")
    let rows = [["日本", "1", "x"], [bold, "100", ""], ["", "", "y"]]
    #expect(
      try captured { try $0.table(rows, rightAligned: [1]) }
        == "日本    1  x\n\u{1b}[1ma\u{1b}[0m     100\n           y\n")
  }

  @Test func quantities() {
    #expect(
      [0, 1023, 1024, 3 << 29, 120 << 20, (1 << 20) - 1, .max].map(Human.size)
        == ["0 B", "1023 B", "1.0 KiB", "1.5 GiB", "120 MiB", "1.0 MiB", "8.0 EiB"])
    #expect([1, 10_000].map { Human.count($0, "file") } == ["1 file", "10,000 files"])
    #expect(Human.number(.min) == "-9,223,372,036,854,775,808")
    #expect(
      [-1, 59.6, 125, 11_220, 187_200].map { Human.duration(.seconds($0)) }
        == ["0 s", "1 min 00 s", "2 min 05 s", "3 h 07 min", "2 d 04 h"])
  }
}
