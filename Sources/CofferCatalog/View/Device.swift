import CofferCrypto
import CofferLedger
import CofferModel
import CofferSystem

/// All that a catalog asks of the machine that it is on.
package protocol Device: Sendable {
  var now: Instant { get }
  /// Whether anything may be destroyed on the clock's word.
  var isClockBelieved: Bool { get }
  /// The latest time that the device has believed, if it has a record of any.
  var latestTime: Instant? { get }

  /// The key that binds the local ledger to this device, if it has one that may be used.
  func ledgerKey() throws -> SecretBytes?
  func dayKey(for fade: Fade) -> DayKey
}

/// The key of the day on which an item fades.
package enum DayKey {
  case there(Key<Role.Sealing>)
  /// Out of reach for now, for the reason given. The item is hidden, and not destroyed.
  case withheld(Message)
  case gone
}

extension Device {
  /// When a time of grace that is given now begins. By a clock that is behind, it would be over as
  /// soon as that was put right.
  var graceStart: Instant { max(now, latestTime ?? now) }

  func isGraceOver(since start: Instant) -> Bool { start.graceEnd <= now && isClockBelieved }
}

extension Instant {
  /// The end of the 30 days in the trash that begin at this time.
  var graceEnd: Instant { adding(seconds: 30 * 86_400) }
}
