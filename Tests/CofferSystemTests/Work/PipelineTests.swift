import CofferSystem
import Dispatch
import Synchronization
import Testing

struct PipelineTests {
  private struct Failure: Error, Equatable { let job: Int }

  /// Counts the objects that it has made and that still exist.
  private final class Census: Sendable {
    final class Member: Sendable {
      let census: Census
      init(_ census: Census) {
        self.census = census
        census.living.add(1, ordering: .sequentiallyConsistent)
      }
      deinit { census.living.subtract(1, ordering: .sequentiallyConsistent) }
    }

    let living = Atomic(0)
    var count: Int { living.load(ordering: .sequentiallyConsistent) }
  }

  @Test func resultsKeepTheirOrderWhenJobsEndInReverse() throws {
    // Each waits for the next, so they also must all run at once, however few the cores.
    let depth = 16
    let turns = (0...depth).map { _ in DispatchSemaphore(value: 0) }
    let pipeline = Pipeline<Int>(depth: depth)
    for job in 0..<depth {
      let early = try pipeline.submit {
        turns[job + 1].wait()
        turns[job].signal()
        return job
      }
      #expect(early == nil)
    }
    turns[depth].signal()
    #expect(try (0..<depth).map { _ in try pipeline.next() } == Array(0..<depth))
    #expect(try pipeline.next() == nil && pipeline.isEmpty)
  }

  @Test func aFullPipelineHandsBackItsOldest() throws {
    let pipeline = Pipeline<Int>(depth: 2)
    #expect(try (0..<5).map { job in try pipeline.submit { job } } == [nil, nil, 0, 1, 2])
  }

  @Test func aResultMayItselfBeNil() throws {
    #expect(try [1, nil, 3].parallelMap { $0 } == [1, nil, 3])
  }

  @Test func anErrorComesInItsTurn() throws {
    let pipeline = Pipeline<Int>(depth: 3)
    for job in 0..<3 {
      _ = try pipeline.submit { if job == 1 { throw Failure(job: job) } else { job } }
    }
    #expect(try pipeline.next() == 0)
    #expect(throws: Failure(job: 1)) { try pipeline.next() }
    #expect(try pipeline.next() == 2)
  }

  @Test func mappingKeepsOrderAndThrowsTheFirstError() throws {
    #expect(try (0..<500).parallelMap { $0 * 2 } == (0..<500).map { $0 * 2 })
    #expect(throws: Failure(job: 70)) {
      try (0..<500).parallelMap { if $0 >= 70 { throw Failure(job: $0) } }
    }
  }

  @Test func nothingThatAJobHeldOrMadeOutlivesThePipeline() throws {
    let census = Census()
    var leftovers = 0
    for _ in 0..<500 {
      do {
        let pipeline = Pipeline<Census.Member>(depth: 4)
        for _ in 0..<6 {
          _ = try pipeline.submit { [held = Census.Member(census)] in Census.Member(held.census) }
        }
      }
      leftovers += census.count
    }
    #expect(leftovers == 0)
  }
}
