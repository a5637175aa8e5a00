/// Gives the results of jobs one by one and in order, while the next jobs run on the other cores.
///
/// One thread drives it. No job outlives it.
package final class Lookahead<Output: Sendable> {
  package typealias Job = @Sendable () -> [Output]

  private let pipeline = Pipeline<[Output]>()
  private var waiting: ArraySlice<Job>
  private var ready: ArraySlice<Output> = []

  package init(_ jobs: [Job]) { waiting = jobs[...] }

  /// Gives what `transform` makes of each input. A job is a batch of them.
  package convenience init<Input: Sendable>(
    _ inputs: [Input], inBatchesOf size: Int, _ transform: @escaping @Sendable (Input) -> Output
  ) {
    self.init(
      stride(from: 0, to: inputs.count, by: size).map { start in
        { @Sendable in inputs[start...].prefix(size).map(transform) }
      })
  }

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
