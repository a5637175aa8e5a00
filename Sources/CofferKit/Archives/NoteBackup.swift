import CofferDevice
import CofferLedger
import CofferSystem

/// Has the vault remember a backup that a person has made. If it cannot, the backup stands.
package struct NoteBackup: VaultRequest, WireRequest {
  package static let name = "archive.note"
  package static let policy = Policy.use

  private let backup: Backup
  /// Nil for a pipe, which is taken to lead away from this disk.
  private var path: FilePath?

  package init(_ backup: Backup, at path: FilePath?) { (self.backup, self.path) = (backup, path) }

  package func run(in vault: Vault) throws {
    do {
      guard backup.isSound, try isWorkingStore(vault) else { return }
      let path = try path?.absolute()
      let isOnStoreDisk = try path.map {
        try Disks(files: vault.files).areOne($0, vault.store.folder)
      }
      try vault.catalog.write { transaction in
        var log = try BackupLog(in: transaction.snapshot)
        log.note(
          BackupLog.Success(
            time: Timestamp(transaction.now), file: path,
            keys: try ArchiveKeys(of: vault, transaction.snapshot)),
          isElsewhere: isOnStoreDisk != true && !backup.isForDevice)
        try transaction.setState(log)
      }
    } catch {
      vault.monitor.tell(
        Message("The backup is made, but the vault has no note of it.", because: error))
    }
  }

  package mutating func resolvePaths(by resolve: (FilePath) throws -> FilePath) throws {
    path = try path.map(resolve)
  }

  /// A remote's folder can be opened as a store, and a note in it would end its use as a remote. It
  /// has no room or reserve, and no device remembers a Secret Key for its header.
  private func isWorkingStore(_ vault: Vault) throws -> Bool {
    if try vault.catalog.read({ !$0.shared.remotes.isEmpty || !$0.shared.memos.isEmpty }) {
      return true
    }
    if try vault.heap.room.plan != nil { return true }
    let reserve = vault.catalog.reserve.names
    return try vault.keyed.isRemembered
      && (reserve.isEmpty || reserve.contains(where: vault.heap.contains))
  }
}
