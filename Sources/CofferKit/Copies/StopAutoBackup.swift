/// Ends this device's automatic backups, and says whether there were any. The archives stay.
package struct StopAutoBackup: VaultRequest, WireRequest {
  package static let name = "backup.stop"
  package static let policy = Policy.use

  package init() {}

  package func run(in vault: Vault) throws -> Bool {
    guard let plan = try BackupPlan.of(vault), plan.isOn else { return false }
    _ = try vault.catalog.write { try $0.change(plan) { ($0.isOn, $0.failure) = (false, nil) } }
    return true
  }
}
