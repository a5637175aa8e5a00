import CofferTestSupport
import Testing

/// A quick, seeded stand-in for the fuzzer, which also keeps its parsers working.
struct MutationTests {
  @Test(arguments: Parser.all)
  func alteredInputIsTakenOrRefused(parser: Parser) throws {
    var random = SeededGenerator(seed: 1)
    let seeds = try parser.seeds().filter { (1...20_000).contains($0.count) }
    try #require(!seeds.isEmpty)
    for _ in 0..<60 {
      var bytes = seeds[random.number(below: seeds.count)]
      let place = random.number(below: bytes.count)
      switch random.number(below: 3) {
      case 0: bytes[place] = random.bytes(1)[0]
      case 1: bytes.removeLast(place)
      default: bytes.insert(contentsOf: [UInt8](repeating: 0xff, count: 7), at: place)
      }
      do { try parser.parse(bytes) } catch { #expect(!"\(error)".isEmpty) }
    }
  }
}
