import CofferFront
import CofferKit
import CofferSystem
import Synchronization

/// What the checks for breaches have found since the vault was unlocked, so that only a press asks the
/// network again. It holds no password, and no hash of one.
final class KnownBreaches: Sendable {
  private struct Verdict {
    /// When the password that it is about was set.
    let changed: Instant
    let count: Int
  }

  /// By the login's id.
  private let verdicts = Mutex<[String: Verdict]>([:])

  func note(_ report: AuditReport) {
    guard let breached = report.breached else { return }
    let unchecked = Set(report.unchecked.map(\.item.id))
    let checked = report.audit.logins.filter { !unchecked.contains($0.item.id) }
    verdicts.withLock { verdicts in
      for (login, count) in checked.map({ (login: $0, count: 0) }) + breached {
        verdicts[login.item.id] = Verdict(changed: login.changed, count: count)
      }
    }
  }

  /// How often its password was seen. Nil if that password has not been checked.
  func count(for login: Audit.Login) -> Int? {
    let verdict = verdicts.withLock { $0[login.item.id] }
    return verdict?.changed == login.changed ? verdict?.count : nil
  }
}
