import CofferCatalog
import CofferCrypto
import CofferDevice
import CofferLedger
import CofferSync
import CofferSystem

/// One automatic backup. The archive is written and read back with no name, then noted in the plan,
/// then named, and only then does any other go. So wherever this is cut short, the folder has every
/// archive that it should, and none that the plan does not know.
struct BackupRound {
  let vault: Vault
  /// With its folder as it has just been found.
  let plan: BackupPlan

  private var files: any FileLayer { vault.files }

  /// Keeps two processes from each writing the archive that is due. A file system with no locks
  /// gets one too many at worst.
  static func takingTurn<Result>(
    in folder: BackupFolder, of vault: Vault, _ body: () throws -> Result
  )
    throws -> Result
  {
    while true {
      let turn: (any FileLock)?
      do { turn = try vault.files.tryLock(folder.path, exclusive: true) } catch {
        return try body()
      }
      if let turn { return try withExtendedLifetime(turn, body) }
      try vault.monitor.cancellation.check()
      pause(for: .milliseconds(50))
    }
  }

  /// - Parameter settle: Changes the stored plan, along with the note of the new archive.
  func run(settle: (inout BackupPlan) -> Void) throws -> WrittenBackup {
    let time = Timestamp(vault.now)
    // Nothing in the name is this vault's, or counts its archives.
    let name = "coffer-\(time.description.filter { $0 != ":" })-\(Random.bytes(4).hex).coffer"
    let file = try OutputFile(plan.folder.path.appending(name), replacing: false, in: files)
    let (keys, items) = try vault.catalog.read {
      (try ArchiveKeys(of: vault, $0), $0.shared.itemCount)
    }
    let backup = try write(to: file)
    let size = try backup.readBack(file.draft, for: vault.watchedStore)
    let archive = BackupPlan.Archive(
      name: name, salt: ByteString(backup.salt), time: time, keys: keys, items: items,
      isSound: backup.isSound, isPresent: false)

    var noted = try vault.catalog.write { transaction in
      try transaction.change(plan) {
        settle(&$0)
        $0.archives.append(archive)
      }
    }
    try file.publish()
    for index in noted.archives.indices {
      noted.archives[index].isPresent = plan.folder.holds(noted.archives[index], in: files)
    }
    guard noted.archives.last?.isPresent == true else {
      throw CofferError(
        .failed, "\(file.draft.path) was written, and is not there. Check that disk.")
    }
    let (dropped, trouble) = drop(backup.isSound ? noted.surplus : [])
    let done = try finish(
      archive, seen: noted.archives, dropped: dropped,
      trouble: backup.isSound ? trouble : Backup.unsound.description)

    if plan.newest?.keys != keys { done.notes(under: keys).forEach(vault.monitor.tell) }
    if let trouble { vault.monitor.tell(Message(trouble)) }
    try backup.requireSound()
    return WrittenBackup(file: file.draft.path, size: size, dropped: dropped.count)
  }

  /// What is left out of every automatic backup is not said each time.
  private func write(to file: OutputFile) throws -> Backup {
    var quiet = vault
    if plan.newest != nil { quiet.monitor.tell = { _ in } }
    do {
      return try WriteArchive().run(in: quiet, to: ArchiveSink(file.draft).write)
    } catch let error where CofferError(error).isOutOfSpace {
      throw CofferError(error).adding("No older archive is deleted to make room for a new one.")
    }
  }

  private func drop(_ surplus: [BackupPlan.Archive]) -> ([BackupPlan.Archive], trouble: String?) {
    guard !surplus.isEmpty else { return ([], nil) }
    do {
      for archive in surplus { try files.remove(plan.folder.path.appending(archive.name)) }
      try files.syncFolder(plan.folder.path)
      return (surplus, nil)
    } catch {
      return ([], Message("An old archive could not be deleted.", because: error).description)
    }
  }

  private func finish(
    _ archive: BackupPlan.Archive, seen: [BackupPlan.Archive], dropped: [BackupPlan.Archive],
    trouble: String?
  ) throws -> BackupPlan {
    let file = plan.folder.path.appending(archive.name)
    let isElsewhere = try !Disks(files: files).areOne(file, vault.store.folder)
    return try vault.catalog.write { transaction in
      if archive.isSound {
        var log = try BackupLog(in: transaction.snapshot)
        log.note(
          BackupLog.Success(time: archive.time, file: file, keys: archive.keys),
          isElsewhere: isElsewhere)
        try transaction.setState(log)
      }
      return try transaction.change(plan) { stored in
        stored.archives = stored.archives.map { old in seen.first { $0.salt == old.salt } ?? old }
        stored.archives.removeAll(where: dropped.contains)
        stored.forgetLongAbsent()
        (stored.last, stored.failure) = (archive.salt, trouble)
      }
    }
  }
}

extension Ledger {
  /// It takes no folder's key, so it is the same whichever are open.
  fileprivate var itemCount: Int {
    entries.values.count {
      $0.presence != .purged && !$0.isFolder && $0.type != .settings && $0.type != .folderKey
    }
  }
}
