internal import CSystem
import Glibc
import Synchronization

/// A TCP port of 127.0.0.1 that takes connections from this process's own user alone.
package final class LoopbackListener: Sendable {
  package let port: Int
  private let descriptor: Descriptor
  /// Every descriptor that a connection has had.
  private let accepted = Mutex<Set<Int32>>([])

  private static let name: FilePath = "127.0.0.1"
  private static let host = UInt32(0x7f00_0001).bigEndian

  /// Listens on a port that the kernel picks.
  package convenience init() throws {
    let kind = Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue | SOCK_NONBLOCK.rawValue)
    let raw = try attempt("make a socket") { socket(AF_INET, kind, 0) }
    var address = sockaddr_in()
    (address.sin_family, address.sin_addr.s_addr) = (sa_family_t(AF_INET), Self.host)
    try Self.with(&address) { bind(raw, $0, $1.pointee) }
    try attempt("listen at \(Self.name)") { listen(raw, 128) }
    try self.init(inheriting: Int(raw))
  }

  /// Takes over what ``bequeath()`` left open.
  package init(inheriting number: Int) throws {
    let raw = Int32(clamping: number)
    descriptor = Descriptor(raw, name: Self.name)
    try attempt("listen at \(Self.name)") { fcntl(raw, F_SETFD, FD_CLOEXEC) }
    var address = sockaddr_in()
    try Self.with(&address) { getsockname(raw, $0, $1) }
    port = Int(UInt16(bigEndian: address.sin_port))
  }

  /// Keeps the port open for the program that this process becomes. Returns its descriptor.
  package func bequeath() throws -> Int {
    try attempt("keep the port open") { fcntl(descriptor.raw, F_SETFD, 0) }
    return Int(descriptor.raw)
  }

  /// Waits for a connection, a signal or the end of `patience`.
  package func wait(patience: Duration) {
    Readiness.wait(for: [.toRead(descriptor.raw)], patience: patience)
  }

  /// The descriptor of a waiting connection, which the caller comes to own. Another user's
  /// connection is closed unread.
  package func accept() -> Int32? {
    let raw = coffer_accept(descriptor.raw)
    guard raw >= 0 else { return nil }
    guard (try? user(behind: raw)) == CurrentProcess.user else {
      close(raw)
      return nil
    }
    // The kernel would take megabytes ahead of a slow reader, and deliver them even after a close.
    var ahead = Int32(128 << 10)
    setsockopt(
      raw, Int32(IPPROTO_TCP), TCP_NOTSENT_LOWAT, &ahead, socklen_t(MemoryLayout<Int32>.size))
    accepted.withLock { _ = $0.insert(raw) }
    return raw
  }

  /// Has the kernel discard what slow readers have not taken, which it would else go on sending
  /// after this process has gone. To be called just before that.
  package func dropUnsent() {
    let countUnsent: UInt = 0x894B  // SIOCOUTQNSD
    for raw in accepted.withLock({ $0 }) {
      var (unsent, abort) = (Int32(0), linger(l_onoff: 1, l_linger: 0))
      guard ioctl(raw, countUnsent, &unsent) == 0, unsent > 0 else { continue }
      setsockopt(raw, SOL_SOCKET, SO_LINGER, &abort, socklen_t(MemoryLayout<linger>.size))
    }
  }

  /// TCP has no credentials, but the kernel's table of sockets names the owner of the other end.
  private func user(behind connection: Int32) throws -> UInt32? {
    var peer = sockaddr_in()
    try Self.with(&peer) { getpeername(connection, $0, $1) }
    func digits(_ value: some FixedWidthInteger) -> String {
      let text = String(value, radix: 16, uppercase: true)
      return String(repeating: "0", count: value.bitWidth / 4 - text.count) + text
    }
    // An IPv6 socket that reaches an IPv4 address is listed under the mapped form of it.
    let mapped = digits(UInt64(0)) + digits(UInt32(0xffff).bigEndian)
    for (table, prefix) in [("/proc/net/tcp", ""), ("/proc/net/tcp6", mapped)] {
      let ends = [
        "\(prefix)\(digits(peer.sin_addr.s_addr)):\(digits(UInt16(bigEndian: peer.sin_port)))",
        "\(prefix)\(digits(Self.host)):\(digits(UInt16(port)))",
      ]
      let wanted = Array((" " + ends.joined(separator: " ") + " ").utf8)
      let rows = try Descriptor(reading: FilePath(table)).readAll(limit: 256 << 20) ?? []
      for row in rows.split(separator: 10) where Array(row).includes(wanted) {
        let columns = String(decoding: row, as: UTF8.self).split(separator: " ")
        // A socket that has been closed has no inode, and is listed as root's.
        if columns.count > 9, columns[9] != "0" { return UInt32(columns[7]) }
      }
    }
    return nil
  }

  private static func with(
    _ address: inout sockaddr_in,
    _ call: (UnsafeMutablePointer<sockaddr>, UnsafeMutablePointer<socklen_t>) -> Int32
  ) throws {
    var size = socklen_t(MemoryLayout<sockaddr_in>.size)
    try withUnsafeMutablePointer(to: &address) {
      try $0.withMemoryRebound(to: sockaddr.self, capacity: 1) { generic in
        _ = try attempt("listen at \(name)") { call(generic, &size) }
      }
    }
  }
}
