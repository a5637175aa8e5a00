import CofferSystem
import Synchronization

/// A clock that moves only when a test moves it.
package final class ManualClock: TimeSource {
  private let state: Mutex<(now: Instant, uptime: Duration)>
  private let synchronized = Mutex(false)

  /// - Parameter now: By default, the start of 2026.
  package init(now: Instant = Instant(seconds: 1_767_225_600)) { state = Mutex((now, .zero)) }

  /// Setting it makes the calendar jump, either way, and leaves ``uptime`` alone.
  package var now: Instant {
    get { state.withLock { $0.now } }
    set { state.withLock { $0.now = newValue } }
  }

  package var uptime: Duration { state.withLock { $0.uptime } }

  /// False at first.
  package var isSynchronized: Bool {
    get { synchronized.withLock { $0 } }
    set { synchronized.withLock { $0 = newValue } }
  }

  /// Lets time pass.
  package func advance(by duration: Duration) {
    precondition(duration >= .zero, "time passes forwards; set 'now' to go back")
    state.withLock { state in
      let (seconds, attoseconds) = (duration + .nanoseconds(state.now.nanoseconds)).components
      state.now = Instant(
        seconds: state.now.seconds + seconds, nanoseconds: UInt32(attoseconds / 1_000_000_000))
      state.uptime += duration
    }
  }

  /// Returns at once, with the time passed.
  package func sleep(for duration: Duration) { advance(by: duration) }

  package func advance(seconds: Int) { advance(by: .seconds(seconds)) }
}
