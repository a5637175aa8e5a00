internal import CSystem
import Glibc
import Synchronization

/// A file being written on the real file system: an `O_TMPFILE` where there is such a thing, and
/// otherwise a file with a temporary name.
final class DiskDraft: DraftFile {
  let path: FilePath
  private let file: Descriptor
  private let temporary: Mutex<FilePath?>
  private let written = Atomic(0)

  /// An unnamed file is linked through `/proc`, which a bare chroot lacks.
  private static let canLinkUnnamedFiles = access("/proc/self/fd", F_OK) == 0

  init(_ path: FilePath, unnamed: Bool) throws {
    self.path = path
    let action = { "write in \(path.parent)" }
    if unnamed && Self.canLinkUnnamedFiles {
      do {
        let flags = coffer_o_tmpfile | O_RDWR | O_CLOEXEC
        let raw = try attempt(action()) { open(path.parent.cString, flags, 0o600) }
        file = Descriptor(raw, name: path)
        temporary = Mutex(nil)
        return
      } catch let error as SystemError where [EOPNOTSUPP, EISDIR, EINVAL].contains(error.code) {}
    }
    let name = Self.temporaryName(beside: path)
    let flags = O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC
    file = Descriptor(try attempt(action()) { open(name.cString, flags, 0o600) }, name: path)
    temporary = Mutex(name)
  }

  deinit {
    if let name = temporary.withLock({ $0 }) { unlink(name.cString) }
  }

  /// A large file goes to the disk every 8 MiB, so that little is left to wait for in the end.
  func write(_ bytes: ArraySlice<UInt8>) throws {
    try file.write(bytes)
    let (before, after) = written.add(bytes.count, ordering: .relaxed)
    if before >> 23 != after >> 23 { _ = coffer_start_writeback(file.raw) }
  }

  func bypassCache() { file.bypassCache() }

  func reopen() -> any ReadableFile { file }

  func finish(time: Instant?) throws {
    if let time {
      try attempt("set the date of \(path)") {
        futimens(file.raw, [timespec(time), timespec(time)])
      }
    }
    // Only a hint: a failure to write shows when the file is synced.
    _ = coffer_start_writeback(file.raw)
  }

  func sync() throws { try attempt("save \(path)") { fsync(file.raw) } }

  func name(replacing: Bool) throws {
    try temporary.withLock { temporary in
      if temporary == nil {
        do {
          return try link(as: path)
        } catch let error as SystemError where replacing && error.isTaken {}
        let name = Self.temporaryName(beside: path)
        try link(as: name)
        temporary = name
      }
      if let name = temporary { try rename(name, replacing: replacing) }
      temporary = nil
    }
  }

  private func link(as name: FilePath) throws {
    try attempt("create \(path)") {
      linkat(AT_FDCWD, "/proc/self/fd/\(file.raw)", AT_FDCWD, name.cString, AT_SYMLINK_FOLLOW)
    }
  }

  private func rename(_ name: FilePath, replacing: Bool) throws {
    if !replacing {
      do {
        try attempt("create \(path)") { coffer_rename_noreplace(name.cString, path.cString) }
        return
      } catch let error as SystemError where error.code == EINVAL || error.code == ENOSYS {}
      // This file system cannot refuse a taken name in the same step.
      var info = stat()
      if lstat(path.cString, &info) == 0 {
        throw SystemError(code: EEXIST, action: "create \(path)")
      }
    }
    try attempt("create \(path)") { Glibc.rename(name.cString, path.cString) }
  }

  private static func temporaryName(beside path: FilePath) -> FilePath {
    path.parent.appending(draftPrefix + String(UInt64.random(in: 0 ... .max), radix: 16))
  }
}

/// How the name of a draft begins, where it needs one. A crash can leave such a file behind.
package let draftPrefix = ".coffer-draft-"
