/// Gives the vault a new password, as ``Vault/changePassword(to:)`` describes.
package struct ChangePassword: VaultRequest {
  package static let policy = Policy.needsPassword

  private let password: Password

  package init(to password: Password) { self.password = password }

  package func run(in vault: Vault) throws {
    _ = try PasswordChange(vault: vault).announce(password, keyring: vault.storage.keyring)
  }
}
