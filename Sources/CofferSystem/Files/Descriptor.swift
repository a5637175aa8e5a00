internal import CSystem
import Glibc
import Synchronization

/// An open file, pipe or socket. It closes when the last reference goes.
package final class Descriptor: Sendable {
  package static let standardInput = Descriptor(0, name: "standard input")
  package static let standardOutput = Descriptor(1, name: "standard output")
  package static let standardError = Descriptor(2, name: "standard error")

  let raw: Int32
  /// What messages call it.
  package let name: FilePath
  private let bypassesCache = Atomic(false)
  private let byteCount = Atomic(0)

  init(_ raw: Int32, name: FilePath) {
    self.raw = raw
    self.name = name
  }

  convenience init(opening path: FilePath, flags: Int32, to verb: String) throws {
    let raw = try attempt("\(verb) \(path)") { open(path.cString, flags | O_CLOEXEC, 0o600) }
    self.init(raw, name: path)
  }

  /// Opens anything that can be read, a pipe included.
  package convenience init(reading path: FilePath) throws {
    try self.init(opening: path, flags: O_RDONLY | O_NOCTTY, to: "read")
  }

  /// Makes a file that has no name and can never be given one.
  package convenience init(unnamedIn folder: FilePath) throws {
    try self.init(opening: folder, flags: coffer_o_tmpfile | O_RDWR | O_EXCL, to: "make a file in")
  }

  /// Makes a file in memory, which is read from its start.
  convenience init(holding bytes: [UInt8]) throws {
    let raw = try attempt("make a file in memory") { coffer_memory_file() }
    self.init(raw, name: "a file in memory")
    try write(bytes[...])
    lseek(raw, 0, SEEK_SET)
  }

  /// Keeps open what a C library holds and will close.
  package convenience init(duplicating raw: Int32, name: FilePath) throws {
    self.init(try attempt("keep \(name)") { fcntl(raw, F_DUPFD_CLOEXEC, 3) }, name: name)
  }

  deinit { close(raw) }

  package var isTerminal: Bool { isatty(raw) == 1 }

  /// How many bytes have been read or written in order, by calls that have returned.
  package var transferred: Int { byteCount.load(ordering: .relaxed) }

  /// Reads what is there, waiting for at least one byte. Returns 0 at the end.
  package func readSome(
    into buffer: UnsafeMutableRawBufferPointer, until stop: Cancellation = .never
  ) throws -> Int {
    try wait(to: "read", for: POLLIN, until: stop) {
      Glibc.read(raw, buffer.baseAddress, buffer.count)
    }
  }

  /// The same, as a copy that is empty at the end.
  package func readSome(limit: Int) throws -> [UInt8] {
    try [UInt8](unsafeUninitializedCapacity: limit) { buffer, count in
      count = try readSome(
        into: UnsafeMutableRawBufferPointer(start: buffer.baseAddress, count: limit))
    }
  }

  /// Fills `range` of `buffer`, and returns how much was read: less only at the end of the input.
  package func read(
    into buffer: inout [UInt8], _ range: Range<Int>, until stop: Cancellation = .never
  ) throws -> Int {
    var filled = range.lowerBound
    while filled < range.upperBound {
      let count = try buffer.withUnsafeMutableBytes {
        try readSome(into: .init(rebasing: $0[filled..<range.upperBound]), until: stop)
      }
      if count == 0 { break }
      filled += count
    }
    return filled - range.lowerBound
  }

  /// Reads to the end, or returns nil as soon as there are more than `limit` bytes.
  package func readAll(limit: Int, until stop: Cancellation = .never) throws -> [UInt8]? {
    var all: [UInt8] = []
    var piece = [UInt8](repeating: 0, count: 16 << 10)
    while all.count <= limit {
      let count = try read(into: &piece, piece.indices, until: stop)
      all += piece[..<count]
      if count < piece.count { break }
    }
    return all.count <= limit ? all : nil
  }

  package func write(_ bytes: ArraySlice<UInt8>, until stop: Cancellation = .never) throws {
    try bytes.withUnsafeBytes { try write($0, until: stop) }
  }

  package func write(_ text: String) throws { try write(ArraySlice(text.utf8)) }

  package func write(_ bytes: UnsafeRawBufferPointer, until stop: Cancellation = .never) throws {
    guard let start = bytes.baseAddress else { return }
    var done = 0
    while done < bytes.count {
      done += try wait(to: "write", for: POLLOUT, until: stop) {
        uncached { coffer_write_uncached(raw, start + done, bytes.count - done) }
          ?? Glibc.write(raw, start + done, bytes.count - done)
      }
    }
  }

  /// Makes a pipe large enough that bulk data crosses it with few wake-ups. Harmless on files.
  package func widenPipe() { _ = coffer_grow_pipe(raw, 1 << 20) }

  /// Keeps what is read or written from now on out of the page cache, where the system can.
  func bypassCache() { bypassesCache.store(true, ordering: .relaxed) }

  /// The result of a transfer that passes by the cache, or nil if the usual one is to be made.
  func uncached(_ transfer: () -> Int) -> Int? {
    guard bypassesCache.load(ordering: .relaxed) else { return nil }
    let count = transfer()
    guard count < 0, errno == EOPNOTSUPP else { return count }
    bypassesCache.store(false, ordering: .relaxed)
    return nil
  }

  /// Repeats a transfer that a signal interrupted, or that a non-blocking descriptor put off.
  private func wait(
    to verb: String, for event: Int32, until stop: Cancellation, _ transfer: () -> Int
  ) throws -> Int {
    while true {
      try stop.check()
      let count = transfer()
      if count >= 0 {
        byteCount.wrappingAdd(count, ordering: .relaxed)
        return count
      }
      let code = errno
      if code == EAGAIN {
        var request = pollfd(fd: raw, events: Int16(event), revents: 0)
        poll(&request, 1, 100)
      } else if code != EINTR {
        throw SystemError(code: code, action: "\(verb) \(name)")
      }
    }
  }
}
