import CofferSystem
import Synchronization

private final class Watch: Sendable { let isOver = Mutex(false) }

/// Runs `work`, which blocks in a C library, and meanwhile `check` on another thread, ten times a
/// second. No call of `check` is under way, or begins, once this has returned.
func withWatchdog<Result>(_ check: @escaping @Sendable () -> Void, _ work: () throws -> Result)
  rethrows -> Result
{
  let watch = Watch()
  defer { watch.isOver.withLock { $0 = true } }
  inBackground {
    repeat {
      pause(for: .milliseconds(100))
    } while watch.isOver.withLock({ isOver in
      if !isOver { check() }
      return !isOver
    })
  }
  return try work()
}
