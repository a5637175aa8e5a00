import CofferKit
import CofferSync

extension Store {
  /// Brings a remote's vault into the store by its recovery phrase, and syncs. An agent of a store
  /// that was deleted here is ended first.
  package func inherit(
    from target: Target, phrase: RecoveryPhrase, automatic: Bool, newPassword: () throws -> Password
  ) throws -> (vault: Vault, report: SyncReport) {
    try lockAgentIfVacant()
    return try join(target, phrase: phrase, automatic: automatic, newPassword: newPassword)
  }
}
