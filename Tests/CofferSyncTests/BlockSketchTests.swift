import CofferBlocks
import CofferKitTestSupport
import CofferLedger
import CofferSystem
import CofferTestSupport
import Testing

struct BlockSketchTests {
  let names: [BlockName]

  init() throws {
    var reader = ByteReader(noise(32 * 12_000)[...])
    names = try (0..<12_000).map { _ in try reader.value() }
  }

  @Test(arguments: [(0, 0), (1, 0), (0, 1), (2, 3), (300, 0), (150, 150)])
  func aSmallDifferenceIsToldExactly(added: Int, dropped: Int) throws {
    let stored = BlockSketch(of: Set(names[..<10_000]), .standard).encoded
    let difference = try BlockSketch(decoding: stored[...])
      .difference(to: Set(names[dropped..<10_000 + added]))
    #expect(difference?.added == Set(names[10_000..<10_000 + added].map(\.prefix)))
    #expect(difference?.dropped == Set(names[..<dropped].map(\.prefix)))
    #expect(stored.count < 8200)
  }

  @Test(arguments: [(500, 0), (0, 500), (2000, 10_000)])
  func aLargeOneIsNotToldInPart(added: Int, dropped: Int) {
    let sketch = BlockSketch(of: Set(names[..<10_000]), .standard)
    #expect(sketch.difference(to: Set(names[dropped..<10_000 + added])) == nil)
  }

  @Test func aBlockCannotHideBehindOneThatStartsAlike() throws {
    let twin = try BlockName(decoding: names[0].encoded.prefix(8) + names[1].encoded.suffix(24))
    #expect(BlockSketch(of: [names[0]], .standard).difference(to: [names[0], twin]) == nil)
  }

  @Test(arguments: [[0], [1] + [UInt8](repeating: 0, count: 16)])
  func oneWithoutWholeRowsIsRefused(bytes: [UInt8]) {
    #expect(throws: Malformed.self) { try BlockSketch(decoding: bytes[...]) }
  }
}
