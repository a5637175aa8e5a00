import CofferSystem
import Testing

struct BytesTests {
  @Test func everyByteGoesThroughHexadecimal() {
    let bytes = Array(UInt8.min ... .max)
    #expect(bytes[9...16].hex == "090a0b0c0d0e0f10")
    #expect([UInt8](hex: bytes.hex.utf8) == bytes)
    #expect([UInt8](hex: bytes.hex.uppercased().utf8) == bytes)
    #expect(bytes.count { [UInt8](hex: [48, $0]) != nil } == 22)
    #expect([UInt8](hex: "abc".utf8) == nil)
  }

  @Test func overwritingAndWipingKeepToTheirRange() {
    var bytes: [UInt8] = [1, 2, 3, 4, 5]
    bytes.overwrite(at: 3, with: [7, 8, 9][1...])
    bytes.overwrite(at: 5, with: [])
    bytes.wipe(1..<3)
    #expect(bytes == [1, 0, 0, 8, 9])
    bytes.wipe()
    #expect(bytes == [0, 0, 0, 0, 0])
  }

  @Test func searchingAndComparingAgreeWithTheStandardLibrary() {
    let all: [[UInt8]] = [[], [0], [0, 0], [0, 1], [1], [1, 0, 1], [0x7f], [0x80], [0xff, 0]]
    for a in all {
      for b in all {
        #expect(a.includes(b) == (b.isEmpty || a.firstRange(of: b) != nil))
        #expect((a[...].compare(b[...]) < 0) == a.lexicographicallyPrecedes(b))
        #expect((a[...].compare(b[...]) == 0) == (a == b))
      }
    }
  }
}
