internal import CSystem
import Glibc

/// Where the time comes from. Tests put in one that they can set.
package protocol TimeSource: Sendable {
  /// The time on the calendar. It can jump either way.
  var now: Instant { get }
  /// The time since the machine started, time asleep included. It never goes back.
  var uptime: Duration { get }
  /// Whether a time service vouches for ``now``.
  var isSynchronized: Bool { get }
  /// Blocks this thread for about that long.
  func sleep(for duration: Duration)
}

extension TimeSource {
  package var isSynchronized: Bool { false }
  package func sleep(for duration: Duration) { pause(for: duration) }
}

package struct SystemClock: TimeSource {
  package init() {}

  package var now: Instant { Instant(Self.read(CLOCK_REALTIME)) }

  package var isSynchronized: Bool { coffer_clock_is_synchronized() }

  package var uptime: Duration {
    let time = Self.read(CLOCK_BOOTTIME)
    return .seconds(time.tv_sec) + .nanoseconds(time.tv_nsec)
  }

  private static func read(_ clock: clockid_t) -> timespec {
    var time = timespec()
    clock_gettime(clock, &time)
    return time
  }
}

/// Blocks this thread for about that long; less if a signal arrives.
package func pause(for duration: Duration) {
  let (seconds, attoseconds) = duration.components
  var time = timespec(tv_sec: Int(seconds), tv_nsec: Int(attoseconds / 1_000_000_000))
  nanosleep(&time, nil)
}
