import CofferKit
import CofferSystem
import Synchronization

/// How one connection has shown who it is. A ``Proof`` holds for a minute.
final class Clearance: Sendable {
  static let lifetime = Duration.seconds(60)

  private let clock: any TimeSource
  private let last = Mutex<(end: Duration, assurance: Assurance)?>(nil)

  init(clock: any TimeSource) { self.clock = clock }

  func grant(_ assurance: Assurance) {
    last.withLock { $0 = (clock.uptime + Self.lifetime, assurance) }
  }

  var assurance: Assurance {
    guard let last = last.withLock({ $0 }), clock.uptime < last.end else { return .unproven }
    return last.assurance
  }
}
