import CofferKit
import CofferSystem

/// Decides when the agent syncs unasked: at unlock, after a change, and every five minutes. It is no
/// use of the vault, and stops when that locks. For one thread.
struct AutoSync {
  static let period = Duration.seconds(300)
  /// After a failure a change does not bring the next try closer than this.
  static let rest = Duration.seconds(60)

  private let state: LockState
  private let clock: any TimeSource
  private var last: [Name: (time: Duration, hasFailed: Bool)] = [:]

  init(_ state: LockState, clock: any TimeSource) { (self.state, self.clock) = (state, clock) }

  /// Syncs with the remotes that are due. What the person should hear waits for their next request.
  mutating func step() {
    do {
      try state.withVaultUnasked { vault in
        for remote in try vault.perform(ListRemotes()) where remote.isAutomatic && isDue(remote) {
          var options = SyncOptions()
          options.targets = [remote.target]
          last[remote.target] = (clock.uptime, true)
          let reports = try state.syncing.take(until: vault.monitor.cancellation) {
            try vault.perform(Sync(options))
          }
          last[remote.target] = (
            clock.uptime, !reports.allSatisfy { $0.isDone && $0.problems.isEmpty }
          )
          try? vault.perform(NoteSync(with: remote.target, problem: reports.first?.problems.first))
          for report in reports {
            for problem in report.problems {
              state.leave(Message("Syncing by itself did not finish.", because: problem))
            }
            if let kept = report.keptNotice { state.leave(kept) }
            if !report.conflicts.isEmpty {
              state.leave(
                Message("Some items were changed on two devices.", remedy: .settleConflicts))
            }
          }
        }
      }
    } catch {
      // The vault is locked or cannot be read, which the next request is told in any case.
    }
  }

  private func isDue(_ remote: RemoteStatus) -> Bool {
    guard let (time, hasFailed) = last[remote.target] else { return true }
    let wait = !remote.isBehind ? Self.period : hasFailed ? Self.rest : .zero
    return clock.uptime - time >= wait
  }
}
