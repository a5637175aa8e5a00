/// A time by which something should be over. Time asleep does not count, since nothing runs then.
package struct Deadline: Sendable {
  private let end: SuspendingClock.Instant

  package init(in duration: Duration) { end = .now + duration }

  package var hasPassed: Bool { .now >= end }

  /// Waits until `isDone`, or else until the time is up. Returns whether it is done.
  @discardableResult
  package func wait(until isDone: () throws -> Bool) rethrows -> Bool {
    var tries = 0
    while try !isDone() {
      guard !hasPassed else { return false }
      tries += 1
      pause(for: .milliseconds(tries < 20 ? 1 : 5))
    }
    return true
  }
}
