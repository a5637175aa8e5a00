import Glibc

/// Something that a loop with several jobs waits for. Its descriptor must stay open meanwhile.
package struct Readiness {
  private let request: pollfd

  private init(_ raw: Int32, _ event: Int32) {
    request = pollfd(fd: raw, events: Int16(event), revents: 0)
  }

  /// Input on a descriptor that a C library owns.
  package static func toRead(_ raw: Int32) -> Readiness { Readiness(raw, POLLIN) }

  package static func toRead(_ file: Descriptor) -> Readiness { Readiness(file.raw, POLLIN) }

  package static func toWrite(_ file: Descriptor) -> Readiness { Readiness(file.raw, POLLOUT) }

  static func hangUp(_ file: Descriptor) -> Readiness { Readiness(file.raw, 0) }

  /// Waits for any of them, a signal or the end of `patience`, and says whether one is ready.
  @discardableResult
  package static func wait(for any: [Readiness], patience: Duration) -> Bool {
    var requests = any.map(\.request)
    let milliseconds = Int32(clamping: Int((patience / .milliseconds(1)).rounded(.up)))
    return poll(&requests, nfds_t(any.count), max(0, milliseconds)) > 0
  }
}

extension Descriptor {
  /// Takes over a descriptor that a C library handed out, and makes it never block.
  package convenience init(adoptingNonblocking raw: Int32, name: FilePath) throws {
    self.init(raw, name: name)
    let flags = try attempt("set up \(name)") { fcntl(raw, F_GETFL) }
    try attempt("set up \(name)") { fcntl(raw, F_SETFL, flags | O_NONBLOCK) }
  }

  /// Writes as much as a non-blocking descriptor has room for, which may be nothing.
  package func writeSome(_ bytes: UnsafeRawBufferPointer) throws -> Int {
    do {
      return try attempt("write \(name)") { Glibc.write(raw, bytes.baseAddress, bytes.count) }
    } catch let error as SystemError where error.code == EAGAIN {
      return 0
    }
  }
}
