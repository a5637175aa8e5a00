import Dispatch
import Glibc
import Synchronization

/// How many threads can run at once.
package let coreCount = max(1, sysconf(Int32(_SC_NPROCESSORS_ONLN)))

/// Runs jobs on all cores and hands their results back in the order in which they were submitted.
///
/// One thread drives it. No job outlives it.
package final class Pipeline<Output: Sendable> {
  private final class Job: Sendable {
    let done = DispatchSemaphore(value: 0)
    let result = Mutex<Result<Output, any Error>>(.failure(Cancelled()))
  }

  private let depth: Int
  private var jobs: [Job] = []

  /// - Parameter depth: The most jobs under way at once, which bounds the memory that they hold.
  ///   The default keeps the cores busy while some jobs wait for the disk.
  package init(depth: Int = min(2 * coreCount, 16)) { self.depth = depth }

  deinit { abandon() }

  package var isEmpty: Bool { jobs.isEmpty }

  /// Starts a job. If the pipeline is full, first waits for the oldest and returns its result.
  @discardableResult
  package func submit(_ work: @escaping @Sendable () throws -> Output) throws -> Output? {
    let oldest = jobs.count >= depth ? try next() : nil
    let job = Job()
    jobs.append(job)
    DispatchQueue.global().async {
      let result = Result(catching: work)
      job.result.withLock { $0 = result }
      job.done.signal()
    }
    return oldest
  }

  /// Waits for the oldest job. Returns nil if there is none.
  @discardableResult
  package func next() throws -> Output? {
    guard !jobs.isEmpty else { return nil }
    let job = jobs.removeFirst()
    job.done.wait()
    // The result is moved out, so that the worker's thread does not keep it alive.
    return try job.result.withLock { result in
      defer { result = .failure(Cancelled()) }
      return try result.get()
    }
  }

  /// Waits for every job, and discards what comes of them.
  package func abandon() {
    for job in jobs { job.done.wait() }
    jobs = []
  }
}

extension Sequence where Element: Sendable {
  /// `map`, on all cores.
  package func parallelMap<Output: Sendable>(
    _ transform: @escaping @Sendable (Element) throws -> Output
  ) throws -> [Output] {
    let pipeline = Pipeline<Output>()
    var results: [Output] = []
    for element in self {
      if let result = try pipeline.submit({ try transform(element) }) { results.append(result) }
    }
    while let result = try pipeline.next() { results.append(result) }
    return results
  }
}
