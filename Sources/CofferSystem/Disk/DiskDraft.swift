internal import CSystem
import Glibc
import Synchronization

/// A file being written on the real file system: an `O_TMPFILE` where there is such a thing, and
/// otherwise a file with a temporary name.
final class DiskDraft: DraftFile {
  /// A temporary name. It is kept after the file has left it, so that a batch shares one guardian.
  private struct Temporary {
    let name: FilePath
    let guardian: DraftGuardian?
    var isInUse = true

    init(beside path: FilePath, isGuarded: Bool) throws {
      name = DraftName.random(beside: path)
      guardian = isGuarded ? try DraftGuardian.current() : nil
      try guardian?.watch(draft: name)
    }
  }

  let path: FilePath
  private let file: Descriptor
  private let syncer: Syncer
  private let isGuarded: Bool
  private let temporary: Mutex<Temporary?>
  private let written = Atomic(0)

  /// An unnamed file is linked through `/proc`, which a bare chroot lacks.
  private static let canLinkUnnamedFiles = access("/proc/self/fd", F_OK) == 0

  /// - Parameter isGuarded: Whether a ``DraftGuardian`` watches over any temporary name.
  init(_ path: FilePath, unnamed: Bool, isGuarded: Bool) throws {
    self.path = path
    self.isGuarded = isGuarded
    if unnamed && Self.canLinkUnnamedFiles {
      do {
        let flags = coffer_o_tmpfile | O_RDWR | O_CLOEXEC
        let raw = try attempt("write in \(path.parent)") { open(path.parent.cString, flags, 0o600) }
        file = Descriptor(raw, name: path)
        syncer = Syncer(file)
        temporary = Mutex(nil)
        return
      } catch let error as SystemError where [EOPNOTSUPP, EISDIR, EINVAL].contains(error.code) {}
    }
    let (file, name) = try Self.createNamed(beside: path, isGuarded: isGuarded)
    self.file = file
    syncer = Syncer(file)
    temporary = Mutex(name)
  }

  deinit {
    if let left = temporary.withLock({ $0 }), left.isInUse { unlink(left.name.cString) }
  }

  func expect(size: Int) throws { try file.expect(size: size) }

  /// A large file goes to the disk every 8 MiB and is synced every 32, so that little is left to
  /// wait for in the end.
  func write(_ bytes: ArraySlice<UInt8>) throws {
    try file.write(bytes)
    let (before, after) = written.add(bytes.count, ordering: .relaxed)
    if before >> 23 != after >> 23 { _ = coffer_start_writeback(file.raw) }
    if before >> 25 != after >> 25 { syncer.start() }
  }

  func bypassCache() { file.bypassCache() }

  func touch(times: Int) { for _ in 0..<times { futimens(file.raw, nil) } }

  func reopen() -> any ReadableFile { file }

  func finish(time: Instant?) throws { try file.finish(time: time) }

  func sync() throws { try syncer.sync() }

  func name(replacing: Bool) throws {
    try temporary.withLock { temporary in
      if temporary == nil {
        do {
          return try link(as: path)
        } catch let error as SystemError where replacing && error.isTaken {}
        // A link replaces nothing, so the file needs a name from which to be renamed.
        let passing = try Temporary(beside: path, isGuarded: isGuarded)
        DraftName.markInUse(file)
        try link(as: passing.name)
        temporary = passing
      }
      if let temporary { try rename(temporary, replacing: replacing) }
      temporary?.isInUse = false
      DraftName.unmark(file)
    }
  }

  private func link(as name: FilePath) throws {
    try attempt("create \(path)") {
      linkat(AT_FDCWD, "/proc/self/fd/\(file.raw)", AT_FDCWD, name.cString, AT_SYMLINK_FOLLOW)
    }
  }

  private func rename(_ temporary: Temporary, replacing: Bool) throws {
    let exclusive = ExclusiveRename(old: temporary.name, new: path)
    do {
      if replacing {
        try attempt("create \(path)") { Glibc.rename(temporary.name.cString, path.cString) }
      } else if let guardian = temporary.guardian {
        try exclusive.runInSharedFolder(guardian: guardian)
      } else {
        try exclusive.runInOwnFolder()
      }
    } catch {
      throw explainingName(of: path, in: error)
    }
  }

  private static func createNamed(beside path: FilePath, isGuarded: Bool) throws -> (
    Descriptor, Temporary
  ) {
    while true {
      let temporary = try Temporary(beside: path, isGuarded: isGuarded)
      let raw = try attempt("write in \(path.parent)") {
        open(temporary.name.cString, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0o600)
      }
      let file = Descriptor(raw, name: path)
      DraftName.markInUse(file)
      // Until it was marked, another process could take it for abandoned.
      if try DiskFiles().exists(temporary.name) { return (file, temporary) }
    }
  }
}
