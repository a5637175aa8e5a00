internal import CSystem
import Glibc

/// The real file system.
package struct DiskFiles: FileLayer {
  private let usesUnnamedFiles: Bool

  /// - Parameter usesUnnamedFiles: False to work as on a file system without `O_TMPFILE`.
  package init(usesUnnamedFiles: Bool = true) { self.usesUnnamedFiles = usesUnnamedFiles }

  package func status(of path: FilePath, followingLinks: Bool) throws -> FileStatus? {
    var info = stat()
    do {
      let flags = followingLinks ? 0 : AT_SYMLINK_NOFOLLOW
      try attempt("look at \(path)") { fstatat(AT_FDCWD, path.cString, &info, flags) }
    } catch let error as SystemError where error.isMissing {
      return nil
    } catch {
      throw explainingName(of: path, in: error)
    }
    return FileStatus(info)
  }

  package func resolve(_ path: FilePath) throws -> FilePath {
    guard let resolved = realpath(path.cString, nil) else {
      throw SystemError(code: errno, action: "read \(path)")
    }
    defer { free(resolved) }
    return FilePath(bytes: [UInt8](cString: resolved))
  }

  package func list(_ folder: FilePath) throws -> [[UInt8]] {
    let descriptor = try openQuietly(folder, flags: O_DIRECTORY)
    let copy = try attempt("list \(folder)") { fcntl(descriptor.raw, F_DUPFD_CLOEXEC, 0) }
    guard let stream = fdopendir(copy) else {
      defer { close(copy) }
      throw SystemError(code: errno, action: "list \(folder)")
    }
    defer { closedir(stream) }
    let nameOffset = MemoryLayout<dirent>.offset(of: \.d_name) ?? 0
    var names: [[UInt8]] = []
    while true {
      errno = 0
      guard let entry = readdir(stream) else { break }
      let start = (UnsafeRawPointer(entry) + nameOffset).assumingMemoryBound(to: CChar.self)
      let name = [UInt8](cString: start)
      if !name.isDotOrDotDot { names.append(name) }
    }
    guard errno == 0 else { throw SystemError(code: errno, action: "list \(folder)") }
    return names
  }

  package func open(_ path: FilePath) throws -> any ReadableFile {
    // Without O_NONBLOCK, a pipe put in a file's place would stall the open for ever.
    try openQuietly(path, flags: O_NONBLOCK | O_NOCTTY)
  }

  package func draft(_ path: FilePath) throws -> any DraftFile {
    try DiskDraft(path, unnamed: usesUnnamedFiles, isGuarded: false)
  }

  package func outputDraft(_ path: FilePath) throws -> any DraftFile {
    try DiskDraft(path, unnamed: usesUnnamedFiles, isGuarded: true)
  }

  package func removeAbandonedDrafts(in folder: FilePath) {
    for name in (try? list(folder)) ?? [] where DraftName.matches(name) {
      DraftName.removeIfAbandoned(folder.appending(name))
    }
  }

  @discardableResult
  package func makeFolder(_ path: FilePath) throws -> Bool {
    do {
      try attempt("make the folder \(path)") { mkdir(path.cString, 0o700) }
      return true
    } catch let error as SystemError where error.isTaken {
      return false
    } catch {
      throw explainingName(of: path, in: error)
    }
  }

  package func remove(_ path: FilePath) throws {
    do { try attempt("remove \(path)") { unlink(path.cString) } } catch let error as SystemError
      where error.isMissing
    {}
  }

  @discardableResult
  package func removeEmptyFolder(_ path: FilePath) throws -> Bool {
    do {
      try attempt("remove \(path)") { rmdir(path.cString) }
      return true
    } catch let error as SystemError where [ENOTEMPTY, EEXIST, EBUSY, ENOENT].contains(error.code) {
      return false
    }
  }

  package func setTime(of path: FilePath, to time: Instant) throws {
    let times = [timespec(time), timespec(time)]
    try attempt("set the date of \(path)") { utimensat(AT_FDCWD, path.cString, times, 0) }
  }

  package func syncFolder(_ folder: FilePath) throws {
    let descriptor = try openQuietly(folder, flags: O_DIRECTORY)
    do {
      try attempt("save \(folder)") { fsync(descriptor.raw) }
    } catch let error as SystemError where error.code == EINVAL {
      // This file system has no way to sync a folder, so there is nothing more to ask of it.
    }
  }

  package func syncVolume(of folder: FilePath) throws -> Bool {
    let descriptor = try openQuietly(folder, flags: O_DIRECTORY)
    guard coffer_is_native_volume(descriptor.raw) else { return false }
    try attempt("save \(folder)") { coffer_syncfs(descriptor.raw) }
    return true
  }

  package func tryLock(_ folder: FilePath, exclusive: Bool) throws -> (any FileLock)? {
    let descriptor = try openQuietly(folder, flags: O_DIRECTORY)
    return try descriptor.tryLock(exclusive: exclusive) ? descriptor : nil
  }

  /// Opens without changing the access time, which only a file's owner may ask for.
  func openQuietly(_ path: FilePath, flags: Int32, to verb: String = "read") throws -> Descriptor {
    do {
      return try Descriptor(opening: path, flags: flags | coffer_o_noatime, to: verb)
    } catch let error as SystemError where error.code == EPERM {
      return try Descriptor(opening: path, flags: flags, to: verb)
    }
  }
}

extension Descriptor: ReadableFile, FileLock {
  func tryLock(exclusive: Bool) throws -> Bool {
    do {
      try attempt("lock \(name)") { flock(raw, (exclusive ? LOCK_EX : LOCK_SH) | LOCK_NB) }
      return true
    } catch let error as SystemError where error.code == EWOULDBLOCK {
      return false
    }
  }

  /// Sets the file's times, and starts it on its way to the disk.
  func finish(time: Instant?) throws {
    if let time {
      try attempt("set the date of \(name)") { futimens(raw, [timespec(time), timespec(time)]) }
    }
    // Only a hint: a failure to write shows when the file is synced.
    _ = coffer_start_writeback(raw)
  }

  package func read(into buffer: inout [UInt8], _ range: Range<Int>, at offset: Int) throws -> Int {
    try buffer.withUnsafeMutableBytes { whole in
      let target = UnsafeMutableRawBufferPointer(rebasing: whole[range])
      var done = 0
      while let start = target.baseAddress, done < target.count {
        let count = try attempt("read \(name)") {
          uncached { coffer_pread_uncached(raw, start + done, target.count - done, offset + done) }
            ?? pread(raw, start + done, target.count - done, offset + done)
        }
        if count == 0 { break }
        done += count
      }
      return done
    }
  }

  package func evict() {
    posix_fadvise(raw, 0, 0, POSIX_FADV_DONTNEED)
    posix_fadvise(raw, 0, 0, POSIX_FADV_SEQUENTIAL)
    bypassCache()
  }
}

extension [UInt8] {
  /// Whether this name means a folder itself, or the one above it.
  package var isDotOrDotDot: Bool { elementsEqual(".".utf8) || elementsEqual("..".utf8) }
}
