/// Writes the automatic backup, if one is due and its folder is there. A failure is noted in the
/// vault too.
package struct BackUpIfDue: VaultRequest {
  package static let policy = Policy.passive

  package init() {}

  package func run(in vault: Vault) throws -> WrittenBackup? {
    try? PasswordRecipient.catchUp(in: vault)
    guard let first = try duePlan(of: vault) else { return nil }
    do {
      guard let folder = try first.folder.found(with: first.archives, by: vault.store) else {
        return nil
      }
      return try BackupRound.takingTurn(in: folder, of: vault) {
        guard var plan = try duePlan(of: vault), plan.folder.path == folder.path else { return nil }
        plan.folder = folder
        return try BackupRound(vault: vault, plan: plan).run {
          if $0.folder.path == folder.path { $0.folder = folder }
        }
      }
    } catch let cause where CofferError(cause).kind != .cancelled {
      // The caller hears of the first failure, which this one would only hide.
      _ = try? vault.catalog.write {
        try $0.change(first) { $0.failure = CofferError(cause).description }
      }
      throw cause
    }
  }

  private func duePlan(of vault: Vault) throws -> BackupPlan? {
    guard let plan = try BackupPlan.of(vault), plan.isOn else { return nil }
    let keys = try vault.catalog.read { try ArchiveKeys(of: vault, $0) }
    return plan.isDue(at: vault.now, under: keys) ? plan : nil
  }
}
