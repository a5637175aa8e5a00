import Dispatch
import Glibc
import Synchronization

/// How many threads can run at once.
package let coreCount = max(1, sysconf(Int32(_SC_NPROCESSORS_ONLN)))

/// Starts `work` on a thread of its own, on which it may block.
package func inBackground(_ work: @escaping @Sendable () -> Void) {
  // A serial queue always gets a thread. The global one has one for each core, shared with Swift's
  // tasks, and on Linux takes a second to notice that they are all waiting.
  DispatchQueue(label: "coffer.job").async(execute: work)
}

/// Runs jobs on all cores and hands their results back in the order in which they were submitted.
///
/// One thread drives it. No job outlives it.
package final class Pipeline<Output: Sendable> {
  /// Work and its result are moved in and out, so that the worker's thread holds neither once the
  /// job is done: they may own drafts, whose end removes a file.
  private final class Job: Sendable {
    private let done = DispatchSemaphore(value: 0)
    private let work: Mutex<(@Sendable () throws -> Output)?>
    private let result = Mutex<Result<Output, any Error>?>(nil)

    init(_ work: @escaping @Sendable () throws -> Output) { self.work = Mutex(work) }

    func run() {
      result.withLock { $0 = work.withLock { $0.take() }.map(Result.init(catching:)) }
      done.signal()
    }

    func isDone(within time: DispatchTimeInterval) -> Bool {
      guard done.wait(timeout: .now() + time) == .success else { return false }
      done.signal()
      return true
    }

    func wait() throws -> Output? {
      done.wait()
      return try result.withLock { $0.take() }?.get()
    }
  }

  /// The most jobs under way at once, which bounds the memory that they hold.
  package var depth: Int
  private var jobs: [Job] = []

  /// The default depth keeps the cores busy while some jobs wait for the disk.
  package init(depth: Int = min(2 * coreCount, 16)) { self.depth = depth }

  deinit { abandon() }

  package var isEmpty: Bool { jobs.isEmpty }

  /// Starts a job. If the pipeline is full, first waits for the oldest and returns its result.
  @discardableResult
  package func submit(_ work: @escaping @Sendable () throws -> Output) throws -> Output? {
    let oldest = jobs.count >= depth ? try next() : nil
    let job = Job(work)
    jobs.append(job)
    inBackground(job.run)
    return oldest
  }

  /// Waits for the oldest job. Returns nil if there is none.
  @discardableResult
  package func next() throws -> Output? {
    jobs.isEmpty ? nil : try jobs.removeFirst().wait()
  }

  /// Like ``next()``, but it throws if `stop` says so meanwhile. The job goes on.
  package func next(until stop: Cancellation) throws -> Output? {
    while jobs.first?.isDone(within: .milliseconds(100)) == false { try stop.check() }
    return try next()
  }

  /// Waits for every job, and discards what comes of them.
  package func abandon() {
    for job in jobs { _ = try? job.wait() }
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
