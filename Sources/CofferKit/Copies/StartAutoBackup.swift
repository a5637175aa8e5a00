import CofferSystem

/// Has this device back the vault up into a folder from now on, and writes the first archive. If
/// that cannot be written, nothing is set.
package struct StartAutoBackup: VaultRequest, WireRequest {
  package static let name = "backup.start"
  package static let policy = Policy.use

  private static let usualSeconds = 86_400
  private static let usualKeep = 7
  package static let keepRange = 1...1000

  private var folder: FilePath
  /// What is not given stays as it was, so that naming the folder again deletes no more than before.
  private let seconds: Int?
  private let keep: Int?

  package init(in folder: FilePath, every seconds: Int? = nil, keep: Int? = nil) {
    (self.folder, self.seconds, self.keep) = (folder, seconds, keep)
  }

  package func run(in vault: Vault) throws -> WrittenBackup {
    let earlier = try BackupPlan.of(vault)
    let seconds = seconds ?? earlier?.seconds ?? Self.usualSeconds
    let keep = keep ?? earlier?.keep ?? Self.usualKeep
    guard (1...366 * 86_400).contains(seconds) else {
      throw CofferError(
        .invalid, "Backups may be from a second to a year apart. Choose a time in that range.")
    }
    guard Self.keepRange.contains(keep) else {
      throw CofferError(
        .invalid, "From 1 to 1,000 archives may be kept. Choose a number in that range.")
    }
    guard let device = try BackupPlan.device(of: vault) else {
      throw CofferError(
        .locked, "Only a device that remembers the Secret Key backs up by itself.",
        remedy: .restoreSecretKey)
    }
    let folder = try BackupFolder(choosing: folder, for: vault.store)
    let plan = BackupPlan(device: device, folder: folder, seconds: seconds, keep: keep)
    return try BackupRound.takingTurn(in: folder, of: vault) {
      try BackupRound(vault: vault, plan: plan).run { stored in
        // What was written to another folder is the person's from now on, wherever they move it.
        let archives = isSame(stored.folder.path, folder.path, vault.files) ? stored.archives : []
        stored = plan
        stored.archives = archives
      }
    }
  }

  package mutating func resolvePaths(by resolve: (FilePath) throws -> FilePath) throws {
    folder = try resolve(folder)
  }

  private func isSame(_ old: FilePath, _ new: FilePath, _ files: any FileLayer) -> Bool {
    old == new || (try? files.resolve(old) == files.resolve(new)) == true
  }
}
