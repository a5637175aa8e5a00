import CofferCrypto
import CofferSystem
import Testing

// Each of these fails by chance less than once in 2⁶⁴ runs.
struct RandomTests {
  @Test func numbersCoverTheirRangeAndNoMore() {
    #expect(Set((0..<1000).map { _ in Random.number(below: 5) }) == [0, 1, 2, 3, 4])
  }

  @Test func aFillReachesBothEndsAndNeverRepeats() {
    var (a, b) = (same(0, count: 100_001), same(0, count: 100_001))
    Random.fill(&a)
    Random.fill(&b)
    #expect(a.prefix(16) != b.prefix(16) && a.suffix(16) != b.suffix(16))
  }

  @Test func identifiersDifferAndSortAsTheirText() {
    let ids = (0..<200).map { _ in Identifier.random() }
    #expect(Set(ids).count == 200)
    #expect(ids.sorted().map(\.description) == ids.map(\.description).sorted())
    #expect(ids.map { Identifier(hex: $0.description.utf8) } == ids)
    #expect(Identifier(hex: ids[0].description.utf8.dropLast(2)) == nil)
  }
}
