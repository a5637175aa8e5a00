import CofferSystem
import Synchronization

/// Lets one piece of work run at a time. Waiting for it can be cancelled.
final class Turn: Sendable {
  private let isTaken = Atomic(false)

  func take<Result>(until stop: Cancellation, _ work: () throws -> Result) throws -> Result {
    while isTaken.exchange(true, ordering: .acquiring) {
      try stop.check()
      pause(for: .milliseconds(10))
    }
    defer { isTaken.store(false, ordering: .releasing) }
    return try work()
  }
}
