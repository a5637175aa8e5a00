import Glibc

extension Subprocess {
  /// Writes the program's input while it passes on its output and its messages, so that neither side
  /// stalls on a full pipe. All three must be pipes.
  package func converse(
    _ question: ByteStream, until stop: Cancellation,
    output take: (ArraySlice<UInt8>) throws -> Void,
    messages note: (ArraySlice<UInt8>) throws -> Void
  ) throws {
    var sources = [output, errors]
    var buffer = [UInt8](repeating: 0, count: 64 << 10)
    while sources.contains(where: { $0 != nil }) {
      try stop.check()
      if input != nil, try question.isAtEnd { input = nil }
      var requests = zip(sources + [input], [POLLIN, POLLIN, POLLOUT]).map {
        pollfd(fd: $0?.raw ?? -1, events: Int16($1), revents: 0)
      }
      guard poll(&requests, 3, 100) > 0 else { continue }
      for index in sources.indices where requests[index].revents != 0 {
        let count = try buffer.withUnsafeMutableBytes {
          try sources[index]?.readSome(into: $0) ?? 0
        }
        if index == 0 { try take(buffer[..<count]) } else { try note(buffer[..<count]) }
        if count == 0 { sources[index] = nil }
      }
      guard requests[2].revents != 0 else { continue }
      do {
        // A pipe that is ready takes this much without blocking.
        try input?.write(question.next(atMost: Int(PIPE_BUF)) ?? [])
      } catch let error as SystemError where error.code == EPIPE { input = nil }
    }
  }
}
