import CofferModel
import CofferSystem
import Dispatch
import Synchronization

/// Watches logind, on a thread of its own, for the moments at which a vault should lock.
///
/// It watches until it is dropped, and picks up again when logind or the bus comes back.
package final class SessionWatcher: Sendable {
  package enum Event: Sendable {
    /// The machine is about to suspend or hibernate. It waits for the handler to return, but no
    /// longer than logind's `InhibitDelayMaxSec`, which is five seconds by default.
    case suspend
    /// One of the user's sessions was told to lock, or said that it has. One lock may give both.
    case screenLock
  }

  package enum Status: Equatable, Sendable {
    case watching
    /// Events come, but the machine may sleep before the handler has run.
    case cannotDelaySleep(reason: String)
    case unreachable(reason: String)
  }

  private final class Shared: Sendable {
    let status = Mutex(Status.unreachable(reason: "no system bus is set"))
    let isStopped = Atomic(false)
  }

  private let shared = Shared()

  package var status: Status { shared.status.withLock { $0 } }

  /// Starts watching, and returns once ``status`` is known. A screen that is locked already is no
  /// event, so that a vault can be used over SSH meanwhile.
  ///
  /// - Parameter handler: Called on the watcher's thread, for one event at a time.
  package init(
    settings: DeviceSettings, user: UInt32 = CurrentProcess.user,
    handler: @escaping @Sendable (Event) -> Void
  ) {
    guard let address = settings.systemBus else { return }
    let known = DispatchSemaphore(value: 0)
    DispatchQueue(label: "coffer.session").async { [shared] in
      var isStopped: Bool { shared.isStopped.load(ordering: .acquiring) }
      var starter: DispatchSemaphore? = known
      func report(_ status: Status) {
        shared.status.withLock { $0 = status }
        starter.take()?.signal()
      }
      while !isStopped {
        do {
          let logind = try Logind(address: address, user: user)
          while !isStopped {
            report(logind.status)
            try logind.handleNext(within: .seconds(1)) { if !isStopped { handler($0) } }
          }
        } catch {
          report(.unreachable(reason: "\(error)"))
          pause(for: .seconds(1))
        }
      }
    }
    known.wait()
  }

  deinit { shared.isStopped.store(true, ordering: .releasing) }
}

extension SessionWatcher.Status {
  package var finding: Finding {
    let advice = Message(.lockByHand)
    return switch self {
    case .watching:
      Finding(.session, .ok, "Vaults lock on suspend, and when logind reports a locked screen.")
    case .cannotDelaySleep(let reason):
      Finding(
        .session, .warning,
        "logind will not wait for Coffer (\(reason)), so the machine may sleep with a vault open.",
        advice: advice)
    case .unreachable(let reason):
      Finding(
        .session, .warning,
        "logind cannot be reached (\(reason)), so vaults do not lock on suspend or screen lock.",
        advice: advice)
    }
  }
}
