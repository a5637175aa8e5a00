import Glibc

extension Subprocess {
  /// Writes the program's input while it reads its output and its messages, so that neither side
  /// stalls on a full pipe. All three must be pipes. Throws if it gets more than `limit` bytes.
  package func converse(_ question: [UInt8], limit: Int, until stop: Cancellation) throws -> (
    output: [UInt8], messages: [UInt8]
  ) {
    var (rest, sources, answers) = (question[...], [output, errors], [[UInt8](), []])
    var buffer = [UInt8](repeating: 0, count: 64 << 10)
    while sources.contains(where: { $0 != nil }) {
      try stop.check()
      if rest.isEmpty { input = nil }
      var requests = zip(sources + [input], [POLLIN, POLLIN, POLLOUT]).map {
        pollfd(fd: $0?.raw ?? -1, events: Int16($1), revents: 0)
      }
      guard poll(&requests, 3, 100) > 0 else { continue }
      for index in sources.indices where requests[index].revents != 0 {
        let count = try buffer.withUnsafeMutableBytes {
          try sources[index]?.readSome(into: $0) ?? 0
        }
        answers[index] += buffer[..<count]
        if count == 0 { sources[index] = nil }
        if answers[index].count > limit { throw SystemError(code: EFBIG, action: "read a pipe") }
      }
      guard requests[2].revents != 0 else { continue }
      do {
        // A pipe that is ready takes this much without blocking.
        try input?.write(rest.prefix(Int(PIPE_BUF)))
        rest = rest.dropFirst(Int(PIPE_BUF))
      } catch let error as SystemError where error.code == EPIPE { rest = [] }
    }
    return (answers[0], answers[1])
  }
}
