import CofferCatalog

/// The vault as a whole.
extension Vault {
  /// Gives the vault a new password and a new key, and sends the change to its remotes. What cannot be
  /// sent goes to ``Monitor/notice``. No file is encrypted again, and whenever this is cut short, exactly
  /// one of the two passwords opens the vault.
  ///
  /// Every copy of this value goes on working. Wherever else the vault is open, it has to be unlocked
  /// again. It ends PIN and fingerprint unlock. A copy of the store made earlier still opens with the old
  /// password, and that opens nothing that is written from now on.
  ///
  /// It throws an error of the kind `conflict` if a recovery phrase was made on another device, which
  /// ``changePassword(to:keepingOtherPhrases:)`` settles.
  public func changePassword(to password: Password) throws {
    try perform(ChangeKey(ChangePassword(to: password))).tell(monitor)
  }

  /// The same, keeping or ending the recovery phrases that this device knows of and has not made.
  public func changePassword(to password: Password, keepingOtherPhrases isKept: Bool) throws {
    let phrases = try perform(ListRecoveryPhrases()).map { ($0.id, isKept) }
    try perform(ChangeKey(ChangePassword(to: password, phrases: Dictionary(phrases) { $1 }))).tell(
      monitor)
  }

  /// Reads everything that belongs to this vault from the disk, history and trash included, and
  /// names what is damaged. It changes nothing.
  public func verify() throws -> Verification {
    try perform(Verify())
  }

  /// Verifies, writes new copies of all that is damaged and can still be read, and verifies again.
  /// What has no sound copy in the store is got from the vault's remotes.
  ///
  /// - Parameter acceptingLoss: Whether to give up the parts of the catalog that have no sound
  ///   copy, so that the rest counts as whole again. A backup cannot bring them back afterwards.
  /// - Returns: What was found, and what is left.
  public func repair(acceptingLoss: Bool = false) throws -> (
    before: Verification, after: Verification
  ) {
    let report = try perform(Repair(acceptingLoss: acceptingLoss))
    return (report.before, report.after)
  }

  /// Gives back at once the space of purged files, which otherwise comes back in steps, and that of
  /// interrupted work. It repacks blocks that are over a quarter empty. It removes only blocks that this vault's keys recognise.
  ///
  /// Reading and storing files waits while it runs.
  ///
  /// - Returns: How many bytes smaller the store is.
  @discardableResult
  public func compact() throws -> Int {
    try perform(Compact())
  }

  /// Destroys the vault for good: removes every slot that opens it, and then its roots, which hold
  /// the only way to the keys of its items. No other vault is touched.
  ///
  /// It writes no block, so it works on a full disk. Whenever it is cut short, either the password
  /// opens the vault with every item in it, or it finds nothing.
  ///
  /// It ends PIN and fingerprint unlock of the store. Remotes, archives and copies of the store
  /// are not reached, and still open. Every later call on the vault fails, in any process.
  ///
  /// - Parameter freeingBlocks: Whether to give back the space of its files and catalog. By
  ///   default they stay as cover, which nothing can remove afterwards.
  /// - Returns: How many bytes smaller the store is.
  @discardableResult
  public func destroy(freeingBlocks: Bool = false) throws -> Int {
    try perform(DestroyVault(freeingBlocks: freeingBlocks))
  }
}
