import CofferSync
import CofferSystem

/// Backups that make themselves, and how safe the vault is from the loss of its disk.
extension Vault {
  /// When it was last synced and backed up, and what is amiss. It reaches no remote.
  public func copies() throws -> Copies { try perform(GetCopies()) }

  /// Has this device back the vault up into a folder from now on, and writes the first archive. The
  /// agent writes the later ones, as does ``backUpIfDue()``.
  ///
  /// - Parameters:
  ///   - everySeconds: By default as before, or at first a day.
  ///   - keeping: How many archives of this vault and device stay in the folder. By default as
  ///     before, or at first 7.
  @discardableResult
  public func backUpAutomatically(to folder: String, everySeconds: Int? = nil, keeping: Int? = nil)
    throws -> WrittenBackup
  {
    try perform(StartAutoBackup(in: FilePath(folder), every: everySeconds, keep: keeping))
  }

  /// The archives stay.
  public func stopBackingUpAutomatically() throws { try perform(StopAutoBackup()) }

  /// Writes the automatic backup, reads it back, and then deletes the oldest. Nil if none is due, or
  /// its disk is not there.
  @discardableResult
  public func backUpIfDue() throws -> WrittenBackup? { try perform(BackUpIfDue()) }
}

extension Store {
  /// Brings the vault that a recovery phrase opens at a remote into this store, gives it a new
  /// password, and syncs. A store that is missing is made. If this is cut short, it can be called
  /// again.
  public func join(
    _ target: String, recoveryPhrase: String, newPassword: Password, automatic: Bool = true
  ) throws -> (vault: Vault, report: SyncReport) {
    try translatingErrors {
      try join(Target(target.utf8), phrase: RecoveryPhrase(recoveryPhrase), automatic: automatic) {
        newPassword
      }
    }
  }
}
