import CofferCrypto

/// Has a PIN open this vault, in place of any that the store had on this device.
package struct SetPIN: VaultRequest {
  package static let policy = Policy.needsPassword

  private let pin: SecretBytes
  /// A second PIN, and the other vault of this store that it is to open.
  private let backup: (pin: SecretBytes, vault: Vault)?

  package init(_ pin: SecretBytes, backup: (pin: SecretBytes, vault: Vault)? = nil) {
    (self.pin, self.backup) = (pin, backup)
  }

  package func run(in vault: Vault) throws {
    guard backup?.vault.id != vault.id else {
      throw CofferError(
        .invalid, "The backup PIN is for another vault. Give that vault's password.")
    }
    let entries = vault.store.pinEntries(vault.keyed)
    let enrollment = try entries.enroll(pin: pin, backupPIN: backup?.pin)
    if backup == nil { try QuickUnlock.pin.tellIfAnothers(in: vault) }
    try QuickUnlock.pin.addSlot(under: enrollment.secret, to: vault)
    if let backup, let secret = enrollment.backupSecret {
      try QuickUnlock.pin.addSlot(under: secret, to: backup.vault)
    }
    try entries.save(enrollment)
    try vault.store.lease(vault.keyed.header.id).renew()
    if backup == nil { try QuickUnlock.pin.tellIfDiscreet(vault) }
  }
}
