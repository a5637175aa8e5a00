import CofferKit
import CofferSystem

/// Has the agent write the automatic backup when it is due. That is no use of the vault: idleness
/// only waits for an archive that is under way, and any other lock stops it. For one thread.
struct AutoBackup {
  /// A try may write the whole vault before it fails, so each failure doubles the wait for the next.
  static let shortestRest = Duration.seconds(60)
  static let longestRest = Duration.seconds(3600)

  private let state: LockState
  private let clock: any TimeSource
  private var failure: (time: Duration, rest: Duration)?

  init(_ state: LockState, clock: any TimeSource) { (self.state, self.clock) = (state, clock) }

  /// Goes on for as long as the process does.
  static func run(_ state: LockState) {
    var backup = AutoBackup(state, clock: SystemClock())
    while true {
      backup.step()
      pause(for: .seconds(2))
    }
  }

  /// What the person should hear waits for their next request.
  mutating func step() {
    if let failure, clock.uptime - failure.time < failure.rest { return }
    // If it is locked, there is nothing to do.
    try? state.withVaultUnasked { vault in
      do {
        try vault.perform(BackUpIfDue())
        failure = nil
      } catch let error as CofferError where error.kind != .cancelled {
        let rest = failure.map { min($0.rest * 2, Self.longestRest) } ?? Self.shortestRest
        failure = (clock.uptime, rest)
        // A vault that cannot be read at all tells the next request so itself.
        guard try vault.perform(GetCopies()).schedule != nil else { return }
        vault.monitor.tell(Message("The automatic backup did not finish.", because: error))
      }
    }
  }
}
