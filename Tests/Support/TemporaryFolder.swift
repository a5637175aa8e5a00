import CofferSystem
import Glibc

/// A new folder on the real disk, removed with all that is in it when the last reference goes.
package final class TemporaryFolder: Sendable {
  /// Absolute, and free of links.
  package let path: FilePath

  package init() throws {
    let base = FilePath(bytes: CurrentProcess.variable("TMPDIR") ?? Array("/tmp".utf8))
    let name = "coffer-test-" + String(UInt64.random(in: 0 ... .max), radix: 16)
    path = try DiskFiles().resolve(base).appending(name)
    guard try DiskFiles().makeFolder(path) else {
      throw SystemError(code: EEXIST, action: "make the folder \(path)")
    }
  }

  deinit { try? Self.remove(path) }

  /// The path of something in the folder.
  package subscript(name: String) -> FilePath { path.appending(name) }

  private static func remove(_ path: FilePath) throws {
    let files = DiskFiles()
    guard try files.status(of: path, followingLinks: false)?.kind == .folder else {
      return try files.remove(path)
    }
    // A test may have taken the folder's permissions away.
    chmod(path.bytes.map(CChar.init(truncatingIfNeeded:)) + [0], 0o700)
    for name in try files.list(path) { try remove(path.appending(name)) }
    try files.removeEmptyFolder(path)
  }
}
