import Synchronization

/// Work on a thread of its own, which goes on even if nobody waits for it any longer.
package final class Errand<Output: Sendable>: Sendable {
  private let output = Mutex<Output?>(nil)

  package init(_ work: @escaping @Sendable () -> Output) {
    inBackground { [self] in
      let made = work()
      output.withLock { $0 = .some(made) }
    }
  }

  /// Nil if the work is not done by then.
  @discardableResult
  package func result(by deadline: Deadline) -> Output? {
    deadline.wait { output.withLock { $0 != nil } }
    return output.withLock { $0 }
  }
}
