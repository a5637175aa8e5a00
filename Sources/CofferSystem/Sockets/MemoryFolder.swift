internal import CSystem
import Glibc

/// A private folder that is in memory and on no disk, for a program that needs a file by name. It goes
/// with all that it holds when this value does, or when the process is killed, unless it is told to stay.
package final class MemoryFolder {
  /// It waits for the end of its input, which comes however this process ends.
  private static let remover = #"trap '' HUP INT QUIT TERM; read -r _ || exec rm -rf -- "$0""#

  package let path: FilePath
  private let guardian: Subprocess

  /// Nil if neither the runtime folder nor `/dev/shm` is in memory.
  ///
  /// - Parameter name: Nobody else can guess it.
  package init?(named name: String) throws {
    let bases = [CurrentProcess.runtimeFolder.parent, "/dev/shm"]
    guard let base = bases.first(where: Self.isInMemory) else { return nil }
    path = base.appending(name)
    guardian = try Subprocess(
      ["/bin/sh", "-c", Self.remover].map { Array($0.utf8) } + [path.bytes],
      environment: ["PATH": Array("/usr/bin:/bin".utf8)], input: .pipe, output: .null,
      errors: .null, inOwnGroup: true)
    try makePrivateFolder(path)
  }

  /// Leaves it there until someone removes it, or the memory goes.
  package func keep() throws { try guardian.input?.write([10]) }

  deinit { _ = try? guardian.wait() }

  private static func isInMemory(_ folder: FilePath) -> Bool {
    guard access(folder.cString, W_OK | X_OK) == 0, let open = try? Descriptor(reading: folder)
    else { return false }
    return withExtendedLifetime(open) { coffer_is_in_memory(open.raw) }
  }
}
