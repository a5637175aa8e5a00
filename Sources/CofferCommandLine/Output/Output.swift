import CofferSystem

/// A buffered writer. Nothing is flushed when it is dropped, since that could not report an error.
package final class Output {
  private static let capacity = 64 << 10

  package let descriptor: Descriptor
  package let style: Style
  package let isTerminal: Bool
  /// Whether a write failed because the other end of the pipe was closed, as `head` does.
  package private(set) var hasLostReader = false
  private let stop: Cancellation
  private var buffer: [UInt8] = []

  package init(_ descriptor: Descriptor, until stop: Cancellation = .never) {
    self.descriptor = descriptor
    self.stop = stop
    style = Style(for: descriptor)
    isTerminal = descriptor.isTerminal
    // A buffer that never grows leaves no copies behind that cannot be wiped.
    buffer.reserveCapacity(Self.capacity)
  }

  deinit { buffer.wipe() }

  /// The width in columns, on a terminal.
  package var width: Int? { descriptor.terminalWidth }

  /// Writes bytes as they are. A terminal gets them at once, in order with prompts and messages.
  package func write(_ bytes: ArraySlice<UInt8>) throws {
    if buffer.count + bytes.count > Self.capacity { try flush() }
    if isTerminal || bytes.count > Self.capacity {
      try send(bytes)
    } else {
      buffer += bytes
    }
  }

  package func write(_ bytes: [UInt8]) throws { try write(bytes[...]) }
  package func write(_ text: String) throws { try write(Array(text.utf8)) }
  package func line(_ text: String = "") throws { try write(text + "\n") }

  package func flush() throws {
    // After a failure it is not known how much was written, so none of it is tried again.
    defer {
      buffer.wipe()
      buffer.removeAll(keepingCapacity: true)
    }
    try send(buffer[...])
  }

  private func send(_ bytes: ArraySlice<UInt8>) throws {
    do { try descriptor.write(bytes, until: stop) } catch {
      if (error as? SystemError)?.isBrokenPipe == true { hasLostReader = true }
      throw error
    }
  }
}
