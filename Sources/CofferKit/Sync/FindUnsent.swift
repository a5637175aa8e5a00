import CofferSync
import CofferSystem

/// A notice for each automatic remote that lacks some of the vault's changes, or may.
package struct FindUnsent: VaultRequest {
  package static let policy = Policy.passive

  private let patience: Duration

  /// - Parameter patience: How long the remotes may take to answer.
  package init(patience: Duration) { self.patience = patience }

  package func run(in vault: Vault) throws -> [Message] {
    let behind = try vault.perform(ListRemotes()).filter { $0.isAutomatic && $0.isBehind }
    let deadline = Deadline(in: patience)
    var quiet = vault
    quiet.monitor = Monitor(isCancelled: { deadline.hasPassed })
    // Each on a thread of its own, which is left behind if a share does not answer.
    let answers = behind.map { remote in
      Errand { [quiet] in
        try? Arrival(of: quiet.local)
          .isComplete(at: quiet.store.connector(quiet.monitor)(remote.target))
      }
    }
    return zip(behind, answers).compactMap { remote, answer in
      switch answer.result(by: deadline) ?? nil {
      case true?: nil
      case false?: "The latest changes were not sent to \(remote.name). Coffer is trying again now."
      case nil:
        "The latest changes may not have been sent to \(remote.name), which has not answered. Coffer is trying again now."
      }
    }
  }
}
