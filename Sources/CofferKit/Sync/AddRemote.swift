import CofferSync

/// Makes a place a remote of the vault, or does so anew if it has been emptied. The first sync fills it.
package struct AddRemote: VaultRequest {
  package static let policy = Policy.needsPassword

  private let target: Target
  /// The one that opened the vault. It will open the remote too.
  private let password: Password
  private let automatic: Bool

  package init(_ target: Target, password: Password, automatic: Bool) {
    (self.target, self.password, self.automatic) = (target, password, automatic)
  }

  package func run(in vault: Vault) throws {
    try Self.add(
      target.name, vault.store.connect(to: target, vault.monitor), password: password,
      automatic: automatic, to: vault)
  }

  package static func add(
    _ name: Name, _ files: any RemoteFiles, password: Password, automatic: Bool, to vault: Vault
  ) throws {
    // Any other password would leave a remote that the vault's does not open.
    try vault.check(password)
    try RemoteList(of: vault.local).add(name, files, password: password.bytes, automatic: automatic)
  }
}
