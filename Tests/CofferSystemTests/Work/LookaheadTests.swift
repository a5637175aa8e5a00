import CofferSystem
import Synchronization
import Testing

struct LookaheadTests {
  @Test(arguments: [[], [0], [3], [2, 0, 0, 1], (0..<100).map { $0 % 3 }])
  func resultsComeInOrder(counts: [Int]) throws {
    let expected = counts.enumerated().map { job, count in (0..<count).map { [job, $0] } }
    let lookahead = Lookahead(expected.map { results in { @Sendable in results } })
    var found: [[Int]] = []
    while let result = try lookahead.next() { found.append(result) }
    #expect(found == expected.flatMap { $0 })
  }

  @Test(arguments: [0, 1, 4, 5, 99])
  func batchesLeaveOutNothing(count: Int) throws {
    let lookahead = Lookahead(Array(0..<count), inBatchesOf: 4) { -$0 }
    var found: [Int] = []
    while let result = try lookahead.next() { found.append(result) }
    #expect(found == (0..<count).map { -$0 })
  }

  @Test func itRunsOnlyAFewJobsAhead() throws {
    final class Count: Sendable { let value = Atomic(0) }
    let started = Count()
    let job: Lookahead<Int>.Job = { [started.value.add(1, ordering: .relaxed).newValue] }
    _ = try Lookahead(Array(repeating: job, count: 1000)).next()
    #expect((2...17).contains(started.value.load(ordering: .relaxed)))
  }
}
