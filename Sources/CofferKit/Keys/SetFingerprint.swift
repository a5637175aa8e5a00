import CofferDevice

/// Has a touch open this vault, in place of any other of the store.
package struct SetFingerprint: VaultRequest {
  package static let policy = Policy.needsPassword

  private let prompt: (FingerprintPrompt) -> Void

  package init(prompt: @escaping (FingerprintPrompt) -> Void) { self.prompt = prompt }

  package func run(in vault: Vault) throws {
    let entry = vault.store.fingerprintEntry(vault.keyed)
    let enrollment = try entry.enroll(prompt: prompt, until: vault.monitor.cancellation)
    try QuickUnlock.fingerprint.tellIfAnothers(in: vault)
    try QuickUnlock.fingerprint.addSlot(under: enrollment.secret, to: vault)
    try entry.save(enrollment)
    try vault.store.lease(vault.keyed.header.id).renew()
    try QuickUnlock.fingerprint.tellIfDiscreet(vault)
  }
}
