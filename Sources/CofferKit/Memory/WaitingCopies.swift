import CofferCrypto
import CofferSystem
import Synchronization

/// The copies without a position that a browser has yet to fetch. Each goes once its end is read.
final class WaitingCopies: Sendable {
  struct Source: Hashable {
    let item: Identifier
    let content: Identifier
  }

  /// One that nobody has asked for in this time makes way for the next.
  private static let patience = Duration.seconds(60)

  private let held = Mutex<[Source: (copy: CleanCopy, asked: Duration)]>([:])

  func copy(of source: Source) -> CleanCopy? {
    held.withLock {
      $0[source]?.asked = SystemClock().uptime
      return $0[source]?.copy
    }
  }

  func hold(_ copy: CleanCopy, of source: Source) {
    let now = SystemClock().uptime
    held.withLock {
      $0 = $0.filter { now - $0.value.asked < Self.patience }
      $0[source] = (copy, now)
    }
  }

  func drop(_ source: Source) { held.withLock { $0[source] = nil } }

  func drop(where isGoing: (_ item: Identifier) -> Bool) {
    held.withLock { $0 = $0.filter { !isGoing($0.key.item) } }
  }
}
