extension Subprocess {
  /// Reads both pipes to their ends, and waits. The program is ended if this gives up.
  ///
  /// - Returns: With the last 4 KiB of its messages. Nil if its output has over `limit` bytes.
  package func finish(limit: Int, until stop: Cancellation) throws -> (
    status: Status, output: [UInt8], errors: [UInt8]
  )? {
    defer {
      terminate()
      Deadline(in: .milliseconds(200)).wait { hasEnded(waiting: false) }
      end()
    }
    var open = [output, errors]
    var taken: [[UInt8]] = [[], []]
    var buffer = [UInt8](repeating: 0, count: 64 << 10)
    while case let pipes = open.compactMap(\.self), !pipes.isEmpty {
      try stop.check()
      Readiness.wait(for: pipes.map { .toRead($0.raw) }, patience: .milliseconds(100))
      for case (let index, let pipe?) in open.enumerated()
      where Readiness.wait(for: [.toRead(pipe.raw)], patience: .zero) {
        let count = try buffer.withUnsafeMutableBytes { try pipe.readSome(into: $0, until: stop) }
        if count == 0 { open[index] = nil }
        taken[index] += buffer[..<count]
      }
      taken[1].removeFirst(max(0, taken[1].count - 4096))
      guard taken[0].count <= limit else { return nil }
    }
    return (try wait(until: stop), taken[0], taken[1])
  }
}
