/// Folders. One with a password of its own shows nothing anywhere while it is locked.
extension Vault {
  /// Makes a folder, and any above it, unless it is there.
  public func makeFolder(_ path: ItemPath) throws { try perform(MakeFolder(path)) }

  /// Gives a folder a password, encrypts all that it holds a second time, history included, and
  /// locks it. If this is cut short, opening the folder finishes it.
  public func protect(folder path: ItemPath, with password: Password) throws {
    try perform(ProtectFolder(path, with: password))
  }

  /// Takes a folder's password away. If this is cut short, calling it again finishes it.
  public func unprotect(folder path: ItemPath, with password: Password) throws {
    try perform(UnprotectFolder(path, with: password))
  }

  /// Shows what a locked folder holds, in every copy of this value, until ``lock(folder:)``. What
  /// other devices have put there unsealed is sealed now.
  public func unlock(folder path: ItemPath, with password: Password) throws {
    try perform(UnlockFolder(path, with: password))
  }

  /// Drops a folder's key, or with nil, every folder's.
  public func lock(folder path: ItemPath? = nil) throws {
    try perform(LockFolder(path))
  }

  /// Gives a folder a new password and a new key, and sends the change to the remotes. Its items are
  /// sealed again, and no file is.
  public func changePassword(ofFolder path: ItemPath, from old: Password, to new: Password) throws {
    try perform(ChangeFolderPassword(of: path, from: old, to: new)).tell(monitor)
  }
}
