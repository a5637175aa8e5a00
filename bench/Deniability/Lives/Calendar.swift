import CofferSystem
import CofferTestSupport
import Glibc
import Synchronization

/// Stretches a life of a fraction of a second over months.
///
/// The kernel stamps files by its own clock. This notes what that said at each pause in the life, and
/// so can give every stamp the date that it would have had if the pauses had been real.
final class Calendar: Sendable {
  private static let start = ManualClock().now

  let clock = ManualClock()
  private let marker: FilePath
  /// The first stamp after each pause, and its date.
  private let pauses = Mutex<[(stamp: Int, date: Double)]>([])

  /// - Parameter marker: A folder from whose change time the kernel's clock is read.
  init(marker: FilePath) throws {
    self.marker = marker
    clock.isSynchronized = true
    try pass(.zero)
  }

  /// Dates are in seconds from the start.
  var now: Double { Self.date(of: clock.now) }

  static func date(of time: Instant) -> Double {
    Double(time.seconds - start.seconds) + Double(time.nanoseconds) / 1e9
  }

  /// The date of a stamp. One from before the life was set by Coffer, and stays what it is.
  func date(of time: timespec) -> Double {
    pauses.withLock { pauses in
      guard let pause = pauses.last(where: { $0.stamp <= time.nanoseconds }) else {
        return Self.date(of: Instant(seconds: Int64(time.tv_sec)))
      }
      return pause.date + Double(time.nanoseconds - pause.stamp) / 1e9
    }
  }

  func pass(_ duration: Duration) throws { try pause { clock.advance(by: duration) } }

  /// The work that went before does not put that date off, or it would tell how much there was.
  func pass(until date: Int) throws {
    try pause { clock.advance(by: .seconds(max(0, Double(date) - now))) }
  }

  private func pause(_ wait: () -> Void) throws {
    try pauses.withLock { pauses in
      // The kernel's clock has to move, or a stamp could lie on either side of the pause.
      let before = try stamp()
      var after = try stamp()
      while after == before { after = try stamp() }
      clock.advance(by: .nanoseconds(after - (pauses.last?.stamp ?? after)))
      wait()
      pauses.append((after, now))
    }
  }

  private func stamp() throws -> Int {
    var status = stat()
    try check(utimes(marker.terminated, nil), "touch \(marker)")
    try check(stat(marker.terminated, &status), "look at \(marker)")
    return status.st_ctim.nanoseconds
  }
}

extension timespec {
  fileprivate var nanoseconds: Int { tv_sec * 1_000_000_000 + tv_nsec }
}
