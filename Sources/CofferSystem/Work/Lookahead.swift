/// Gives the results of jobs one by one and in order, while the next jobs run on the other cores.
///
/// One thread drives it. No job outlives it.
package final class Lookahead<Output: Sendable> {
  package typealias Job = @Sendable () -> [Output]

  private let pipeline = Pipeline<[Output]>()
  private var waiting: ArraySlice<Job>
  private var ready: ArraySlice<Output> = []

  package init(_ jobs: [Job]) { waiting = jobs[...] }

  /// Nil after the last result.
  package func next() throws -> Output? {
    while ready.isEmpty {
      if let job = waiting.popFirst() {
        // A lone job is not worth a trip to another thread.
        let isAlone = waiting.isEmpty && pipeline.isEmpty
        ready = ArraySlice(isAlone ? job() : try pipeline.submit(job) ?? [])
      } else if let results = try pipeline.next() {
        ready = results[...]
      } else {
        return nil
      }
    }
    return ready.popFirst()
  }
}
