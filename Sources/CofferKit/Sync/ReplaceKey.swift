/// Changes the password and replaces the vault key, so that the old password with an old copy opens
/// nothing that is written from now on. Nothing that is stored is encrypted anew.
///
/// Afterwards, what a device has sent under the old key is taken in only through that device. So it
/// syncs first, and stops if that fails.
package struct ReplaceKey: VaultRequest {
  package static let policy = Policy.needsPassword

  private let password: Password
  /// Whether the person has heard what the sync failed at, and goes ahead without it.
  private let anyway: Bool

  package init(newPassword password: Password, anyway: Bool) {
    (self.password, self.anyway) = (password, anyway)
  }

  package func run(in vault: Vault) throws -> Result {
    try password.validate()
    if !anyway, try !vault.perform(ListRemotes()).isEmpty {
      let problems = try vault.perform(Sync()).flatMap(\.problems)
      guard problems.isEmpty else { return .unsynced(problems) }
    }
    return .replaced(
      try PasswordChange(vault: vault).announce(password, keyring: vault.storage.keyring.rotated()))
  }

  package enum Result {
    /// Neither the password nor the key has changed.
    case unsynced([CofferError])
    /// The vault under its new key. The former value, and the vault in any other process, no longer
    /// work.
    case replaced(Vault)
  }
}
