import Glibc

/// The login name of a user, or nil if the system knows none.
package func loginName(of user: UInt32) -> String? {
  var entry = passwd()
  var found: UnsafeMutablePointer<passwd>?
  return withUnsafeTemporaryAllocation(of: CChar.self, capacity: 64 << 10) { strings in
    guard let start = strings.baseAddress,
      getpwuid_r(user, &entry, start, strings.count, &found) == 0, found != nil
    else { return nil }
    return String(validatingCString: entry.pw_name)
  }
}

extension DiskFiles {
  package func setMode(of path: FilePath, to mode: UInt32) throws {
    try attempt("set the permissions of \(path)") { chmod(path.cString, mode) }
  }

  /// Whether it belongs to this user, and nobody else may write to it.
  package func isWritableOnlyByUser(_ path: FilePath) throws -> Bool {
    var info = stat()
    try attempt("look at \(path)") { stat(path.cString, &info) }
    return info.st_uid == geteuid() && info.st_mode & 0o022 == 0
  }
}
