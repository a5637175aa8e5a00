import CofferTestSupport
import Testing

@testable import deniability

struct DistinguisherTests {
  /// - Parameter share: In how many of a hundred stores with a hidden vault one feature shows it.
  @Test(arguments: [(0, 0.5...0.5), (10, 0.53...0.58), (100, 1.0...1.0)])
  func itFindsARareClueAndIsNotFooledByNoise(share: Int, range: ClosedRange<Double>) {
    var dice = SeededGenerator(seed: share)
    let truths = (0..<1000).map { $0 % 2 == 1 }
    let noise = (0..<4).map { _ in truths.map { _ in Double(dice.number(below: 1000)) } }
    let clue = truths.map { $0 && dice.number(below: 100) < share ? 1.0 : 0 }
    let examples = Distinguisher.Examples(
      features: (noise + [clue]).map { .init(name: "", values: $0) },
      odds: truths.map { _ in 0 }, truths: truths)
    #expect(range.contains(Distinguisher.accuracy(on: examples)))
  }

  @Test func withNoClueItDoesAsWellAsTheCount() {
    let truths = (0..<100).map { $0 % 2 == 1 }
    let odds = truths.indices.map { ($0 < 60) == truths[$0] ? 0.4 : -0.4 }
    let examples = Distinguisher.Examples(features: [], odds: odds, truths: truths)
    #expect(Distinguisher.accuracy(on: examples) == 0.6)
  }
}
