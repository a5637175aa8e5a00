import CofferCrypto
import CofferSystem

/// A private folder through which blocks pass to and from rclone. It goes with this object.
///
/// It is in the runtime folder, which is in memory on most systems. The names of a vault's blocks
/// would show that the vault exists, so what a killed run has left is removed by the next.
final class StagingFolder {
  private static let prefix = "staging-"

  private let disk = DiskFiles()
  private let top: FilePath
  private let lock: (any FileLock)?

  init() throws {
    let base = CurrentProcess.runtimeFolder
    try makePrivateFolder(base)
    var made: (FilePath, any FileLock)?
    // Another run may take a new folder for a leftover before it is locked.
    while made == nil {
      let path = base.appending(Self.prefix + Identifier.random().description)
      try disk.makeFolder(path)
      if let lock = try? disk.tryLock(path, exclusive: true), try disk.exists(path) {
        made = (path, lock)
      }
    }
    (top, lock) = (made?.0 ?? base, made?.1)
    for name in try disk.list(base) where name.starts(with: Self.prefix.utf8) {
      guard let held = try? disk.tryLock(base.appending(name), exclusive: true) else { continue }
      withExtendedLifetime(held) { remove(base.appending(name)) }
    }
    try disk.makeFolder(files)
  }

  deinit { withExtendedLifetime(lock) { remove(top) } }

  /// Where the files are, laid out as at the remote.
  var files: FilePath { top.appending("files") }

  func add(_ bytes: [UInt8], at path: String) throws {
    try addFolder(path.split(separator: "/").dropLast())
    try write(bytes, to: files.appending(path))
  }

  /// Makes a folder, and those above it.
  func addFolder(_ names: [Substring]) throws {
    var folder = files
    for name in names {
      folder = folder.appending(name.utf8)
      try disk.makeFolder(folder)
    }
  }

  /// Writes a text beside the files, and returns its path.
  func note(_ text: String) throws -> FilePath {
    try write(Array(text.utf8), to: top.appending("note"))
    return top.appending("note")
  }

  private func write(_ bytes: [UInt8], to path: FilePath) throws {
    let draft = try disk.draft(path)
    try draft.write(bytes[...])
    try draft.name(replacing: false)
  }

  /// What cannot be removed is tried again by the next run.
  private func remove(_ path: FilePath) {
    guard (try? disk.status(of: path, followingLinks: false))?.kind == .folder else {
      try? disk.remove(path)
      return
    }
    for name in (try? disk.list(path)) ?? [] { remove(path.appending(name)) }
    _ = try? disk.removeEmptyFolder(path)
  }
}
