internal import CSystem
import Glibc

/// A socket that takes connections.
package final class Listener: Sendable {
  package let path: FilePath
  let descriptor: Descriptor

  /// Listens at `path`, in place of any socket that is there.
  ///
  /// - Parameter mode: Who may connect.
  package init(at path: FilePath, mode: UInt32 = 0o600) throws {
    let descriptor = try Socket.make(name: path)
    unlink(path.cString)
    try Socket.withAddress(path) { address, size in
      try attempt("listen at \(path)") { bind(descriptor.raw, address, size) }
    }
    try attempt("listen at \(path)") { chmod(path.cString, mode) }
    try attempt("listen at \(path)") { listen(descriptor.raw, 128) }
    self.path = path
    self.descriptor = descriptor
  }

  /// Takes over the socket that systemd passed to this process. Nil unless it passed just one.
  ///
  /// - Parameter path: What messages call it.
  package init?(inheritedAs path: FilePath) throws {
    guard CurrentProcess.variable("LISTEN_PID") == Array("\(getpid())".utf8),
      CurrentProcess.variable("LISTEN_FDS") == Array("1".utf8)
    else { return nil }
    let descriptor = Descriptor(3, name: path)
    try attempt("listen at \(path)") { fcntl(descriptor.raw, F_SETFD, FD_CLOEXEC) }
    try attempt("listen at \(path)") { fcntl(descriptor.raw, F_SETFL, 0) }
    self.path = path
    self.descriptor = descriptor
  }

  /// Waits for a connection. Nil once ``shutDown()`` has been called.
  package func accept() throws -> Socket? {
    while true {
      let raw = coffer_accept(descriptor.raw)
      if raw >= 0 { return Socket(Descriptor(raw, name: path)) }
      let code = errno
      if code == EINVAL { return nil }
      guard code == EINTR || code == ECONNABORTED else {
        throw SystemError(code: code, action: "listen at \(path)")
      }
    }
  }

  /// Takes no more connections. The socket's file stays, since it may be a successor's by now.
  package func shutDown() { shutdown(descriptor.raw, Int32(SHUT_RDWR)) }
}
