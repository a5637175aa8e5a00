import Glibc

/// The socket at which one `coffer-clipboard` is told to clear the clipboard.
///
/// To connect is to ask. No connection is accepted, so the kernel breaks each when the program has
/// ended, and that is the answer.
package final class ClearRequests {
  private static let prefix = "clipboard-"

  private let listener: Listener
  private let path: FilePath

  package init(in folder: FilePath) throws {
    try makePrivateFolder(folder)
    let name = Self.prefix + String(UInt64.random(in: 0 ... .max), radix: 16)
    // It gets its name once it listens, or it could be swept away as a dead program's.
    let listener = try Listener(at: folder.appending("new-" + name))
    let path = folder.appending(name)
    try attempt("listen at \(path)") { rename(listener.path.cString, path.cString) }
    self.listener = listener
    self.path = path
  }

  package var arrival: Readiness { .toRead(listener.descriptor.raw) }

  package var hasArrived: Bool { Readiness.wait(for: [arrival], patience: .zero) }

  /// Ends the process, and so answers every request.
  package func exit(_ status: Int32) -> Never {
    unlink(path.cString)
    CurrentProcess.exit(status)
  }

  static func send(in folder: FilePath) throws {
    let files = DiskFiles()
    guard try files.exists(folder) else { return }
    try makePrivateFolder(folder)
    var sockets: [Socket] = []
    for name in try files.list(folder) where name.starts(with: prefix.utf8) {
      let path = folder.appending(name)
      if let socket = try Socket(connectingTo: path) {
        sockets.append(socket)
      } else {
        unlink(path.cString)
      }
    }
    for socket in sockets {
      do {
        _ = try socket.receive(limit: 0, patience: .seconds(15))
      } catch Socket.Fault.closed {
        continue
      } catch is Socket.Fault {
        throw ClipboardError.notCleared
      }
    }
  }
}
