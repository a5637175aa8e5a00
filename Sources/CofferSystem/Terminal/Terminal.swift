import Glibc

/// A terminal at which a person can be asked things.
///
/// Every question throws ``Cancelled`` on Ctrl-D with nothing typed or when `stop` asks for it, and
/// ``AnswerTooLong`` in place of cutting an answer short. The terminal's settings are put back
/// however the question ends, and while the process is suspended.
package struct Terminal: Sendable {
  let keyboard: Descriptor
  let screen: Descriptor

  /// The controlling terminal, or nil if the process has none.
  package static var current: Terminal? {
    try? Terminal(
      at: "/dev/tty", screen: Descriptor.standardError.isTerminal ? .standardError : nil)
  }

  /// - Parameter screen: Where prompts go, if not to the terminal at `path`.
  package init(at path: FilePath, screen: Descriptor? = nil) throws {
    keyboard = try Descriptor(opening: path, flags: O_RDWR | O_NOCTTY, to: "open")
    self.screen = screen ?? keyboard
  }

  /// Its width in columns.
  package var width: Int { keyboard.terminalWidth ?? 80 }

  /// Reads a line with echo, and returns it without its line end.
  package func ask(_ prompt: String, until stop: Cancellation) throws -> [UInt8] {
    let question = Question(terminal: self, prompt: prompt, echo: true, isOneLine: true)
    return try question.answer(limit: Question.longestLine, until: stop)
  }

  /// Reads a line without echo straight into `buffer`, and returns its length.
  ///
  /// `buffer` needs one byte more than the longest answer. It is wiped if this throws.
  package func askSecret(
    _ prompt: String, into buffer: UnsafeMutableRawBufferPointer, until stop: Cancellation
  ) throws -> Int {
    try Question(terminal: self, prompt: prompt, echo: false, isOneLine: true)
      .answer(into: buffer, until: stop)
  }

  /// Reads lines until Ctrl-D, and returns them exactly as they were typed.
  package func askLines(_ prompt: String, echo: Bool, limit: Int, until stop: Cancellation) throws
    -> [UInt8]
  {
    try Question(terminal: self, prompt: prompt, echo: echo, isOneLine: false)
      .answer(limit: limit, until: stop)
  }

  /// Reads lines until Ctrl-D straight into `buffer`, as ``askSecret(_:into:until:)`` does one.
  package func askLines(
    _ prompt: String, echo: Bool, into buffer: UnsafeMutableRawBufferPointer,
    until stop: Cancellation
  ) throws -> Int {
    try Question(terminal: self, prompt: prompt, echo: echo, isOneLine: false)
      .answer(into: buffer, until: stop)
  }
}

/// An answer that the terminal, or the place for it, cannot hold whole.
package struct AnswerTooLong: Error, Equatable, CustomStringConvertible {
  package let limit: Int

  package var description: String {
    "That is more than the \(limit) bytes that can be typed here. Give it through a file or a pipe."
  }
}

extension Descriptor {
  /// The width in columns, if this is a terminal that knows its width.
  package var terminalWidth: Int? {
    var size = winsize()
    return ioctl(raw, UInt(TIOCGWINSZ), &size) == 0 && size.ws_col > 0 ? Int(size.ws_col) : nil
  }
}
