internal import CSystem
import Glibc
import Synchronization

/// One prompt, and the reading of its answer.
struct Question {
  /// Linux silently drops all but 4,095 bytes of a line, so one of that length may have been cut.
  static let longestLine = 4094

  /// The signal handlers know of one prompt only.
  private static let turn = Mutex(())

  let terminal: Terminal
  let prompt: String
  let echo: Bool
  let isOneLine: Bool

  func answer(limit: Int, until stop: Cancellation) throws -> [UInt8] {
    try [UInt8](unsafeUninitializedCapacity: limit + 1) { buffer, count in
      count = try answer(into: .init(start: buffer.baseAddress, count: limit + 1), until: stop)
    }
  }

  func answer(into buffer: UnsafeMutableRawBufferPointer, until stop: Cancellation) throws -> Int {
    guard let start = buffer.baseAddress, !buffer.isEmpty else { throw AnswerTooLong(limit: 0) }
    return try Self.turn.withLock { _ in
      _ = try repeating(until: stop) { Int(coffer_begin_prompt(terminal.keyboard.raw, echo)) }
      defer { coffer_end_prompt() }
      try terminal.screen.write(prompt)
      do {
        return try read(into: buffer, until: stop)
      } catch {
        explicit_bzero(start, buffer.count)
        throw error
      }
    }
  }

  private func read(into buffer: UnsafeMutableRawBufferPointer, until stop: Cancellation) throws
    -> Int
  {
    var filled = 0
    var exceeded: Int?
    var endsLine = false
    // Only for looks, so a terminal that has gone away is no further error.
    defer { if !(echo && endsLine) { try? terminal.screen.write("\n") } }
    while !(isOneLine && endsLine) {
      let room = UnsafeMutableRawBufferPointer(rebasing: buffer[filled...])
      let count = try readLine(into: room, until: stop)
      if count == 0 { break }
      endsLine = room[count - 1] == UInt8(ascii: "\n")
      filled += isOneLine && endsLine ? count - 1 : count
      if count - (endsLine ? 1 : 0) > Self.longestLine { exceeded = exceeded ?? Self.longestLine }
      if filled == buffer.count { exceeded = exceeded ?? buffer.count - 1 }
      // The rest is read all the same, or the shell would get it and run it.
      if exceeded != nil { filled = 0 }
    }
    // A hang-up also reads as the end of the input.
    try stop.check()
    if let exceeded { throw AnswerTooLong(limit: exceeded) }
    guard filled > 0 || endsLine else { throw Cancelled() }
    return filled
  }

  /// Reads a line, or as much of one as fits or was typed before Ctrl-D.
  private func readLine(into room: UnsafeMutableRawBufferPointer, until stop: Cancellation) throws
    -> Int
  {
    try repeating(until: stop) {
      if coffer_prompt_was_resumed() { try terminal.screen.write(prompt) }
      return Glibc.read(terminal.keyboard.raw, room.baseAddress, room.count)
    }
  }

  /// Repeats a call that a signal interrupted, unless the signal was a request to stop.
  private func repeating(until stop: Cancellation, _ call: () throws -> Int) throws -> Int {
    while true {
      try stop.check()
      let result = try call()
      if result >= 0 { return result }
      let code = errno
      if code != EINTR { throw SystemError(code: code, action: "read from the terminal") }
    }
  }
}
