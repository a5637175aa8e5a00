internal import CSystem
import Glibc

/// Renaming a file unless the new name is taken, in the best way that its file system has.
struct ExclusiveRename {
  let old: FilePath
  let new: FilePath

  private var action: String { "create \(new)" }

  /// For Coffer's own folders, where its locks keep other writers out and a crash must never leave
  /// an empty file under a real name.
  func runInOwnFolder() throws {
    if try renameWithoutReplacing() { return }
    try requireFree()
    try replace()
  }

  /// For a folder in which another program may take the name at any moment.
  func runInSharedFolder(guardian: DraftGuardian) throws {
    if try renameWithoutReplacing() { return }
    if try linkAndUnlink() { return }
    try requireFree()
    // An empty file takes the name first, so that what the rename replaces is our own.
    try guardian.watch(placeholder: new)
    let flags = O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC
    close(try attempt(action) { open(new.cString, flags, 0o600) })
    do { try replace() } catch {
      unlink(new.cString)
      // A driver whose rename replaces nothing, such as fusefat 0.3, needs no empty file.
      guard (error as? SystemError)?.code == EEXIST else { throw error }
      try replace()
    }
  }

  /// False where there is no `RENAME_NOREPLACE`, as on NFS and most FUSE file systems.
  private func renameWithoutReplacing() throws -> Bool {
    do {
      try attempt(action) { coffer_rename_noreplace(old.cString, new.cString) }
      return true
    } catch let error as SystemError where error.code == EINVAL || error.code == ENOSYS {
      return false
    }
  }

  /// False where there are no hard links, for which file systems have no one `errno`.
  private func linkAndUnlink() throws -> Bool {
    do {
      try attempt(action) { link(old.cString, new.cString) }
    } catch let error as SystemError where !error.isTaken {
      return false
    }
    try DiskFiles().remove(old)
    return true
  }

  private func requireFree() throws {
    if try DiskFiles().exists(new) { throw SystemError(code: EEXIST, action: action) }
  }

  private func replace() throws { try attempt(action) { rename(old.cString, new.cString) } }
}
