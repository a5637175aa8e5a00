import CofferSystem
import CofferTestSupport
import Testing

private enum Shape: Codable, Equatable {
  case dot
  case line(Int, label: String?)
}

private struct Drawing: Codable, Equatable {
  var name = "é"
  var isDone = true
  var bytes: [UInt8]? = [0, 255]
  var pages: [[UInt8]?] = [nil, [], [1]]
  var numbers: [Int?] = [nil, .min]
  var shapes: [Shape] = [.dot, .line(3, label: nil), .line(-1, label: "")]
  var place: FilePath? = "/a"
  var range: Range<Int>? = 1..<2
}

private struct Flags: Codable { var isFirst = true, isSecond = false }
private struct SwappedFlags: Codable { var isSecond: Bool, isFirst: Bool }
private struct OneFlag: Codable { var isFirst = true }

struct WireTests {
  @Test func aValueComesBackAsItWas() throws {
    for drawing in [
      Drawing(), Drawing(name: "", bytes: nil, pages: [], shapes: [], place: nil, range: nil),
    ] {
      #expect(try Wire.decode(Drawing.self, from: Wire.encode(drawing)[...]) == drawing)
    }
    for value in [nil, [], [7]] as [[UInt8]?] {
      #expect(try Wire.decode([UInt8]?.self, from: Wire.encode(value)[...]) == value)
    }
    for value in [nil, "", "a"] as [String?] {
      #expect(try Wire.decode(String?.self, from: Wire.encode(value)[...]) == value)
    }
  }

  @Test func membersGoByNameAndNoneMayBeMissingOrLeftOver() throws {
    let both = try Wire.encode(Flags())
    let swapped = try Wire.decode(SwappedFlags.self, from: both[...])
    #expect(swapped.isFirst && !swapped.isSecond)
    #expect(throws: Malformed.self) { try Wire.decode(OneFlag.self, from: both[...]) }
    #expect(throws: Malformed.self) {
      try Wire.decode(Flags.self, from: Wire.encode(OneFlag())[...])
    }
    #expect(throws: Malformed.self) { try Wire.decode(Flags.self, from: (both + [0])[...]) }
  }

  @Test func alteredBytesAreReadOrRefusedAndNeverTrap() throws {
    let whole = try Wire.encode(Drawing())
    var (random, refused) = (SeededGenerator(seed: 1), 0)
    for _ in 0..<3000 {
      var bytes = whole
      bytes[random.number(below: bytes.count)] = random.bytes(1)[0] >> random.number(below: 8)
      do { _ = try Wire.decode(Drawing.self, from: bytes[...]) } catch is Malformed { refused += 1 }
    }
    #expect(refused > 1500)
    for count in 0..<whole.count {
      #expect(throws: Malformed.self) { try Wire.decode(Drawing.self, from: whole[..<count]) }
    }
  }

  @Test func deepNestingIsRefused() {
    let lists = Array(repeatElement([2, 1] as [UInt8], count: 100_000).joined()) + [0]
    #expect(throws: Malformed.self) { try Wire.decode([Shape].self, from: lists[...]) }
  }
}
