import CofferAgent
import CofferKit
import CofferLedger
import CofferSystem
import Synchronization

/// A proof, as last given for one purpose. The agent takes a proof for one connection,
/// and each call of the page has a connection of its own.
final class RecentProof: Sendable {
  static let lifetime = Duration.seconds(60)

  private let held = Mutex<(ticket: Ticket, end: Duration)?>(nil)
  private let clock = SystemClock()

  /// Nil once its time is up.
  var ticket: Ticket? {
    held.withLock { held in
      if let end = held?.end, end <= clock.uptime { held = nil }
      return held?.ticket
    }
  }

  func hold(_ ticket: Ticket) {
    held.withLock { $0 = (ticket, clock.uptime + Self.lifetime) }
    // The key goes on time even if nobody asks for it again.
    inBackground { [self] in
      pause(for: Self.lifetime)
      _ = self.ticket
    }
  }

  /// Gives it to the agent, if there is one to give.
  func offer(to vault: AgentClient) throws {
    guard let ticket else { return }
    do { try vault.prove(ticket) } catch let error as CofferError where error.kind == .wrongPassword
    {
      // The password has been changed since.
      drop()
    }
  }

  func drop() { held.withLock { $0 = nil } }
}
