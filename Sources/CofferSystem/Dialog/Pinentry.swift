import Synchronization

/// The desktop's dialog for secrets: GnuPG's `pinentry`, over two pipes. It closes when this goes.
///
/// It is told of no terminal, so a pinentry that cannot draw fails at once, and of no key, so it
/// offers to remember nothing.
package final class Pinentry: Sendable {
  package enum Fault: Error, Equatable {
    /// The person said no, or did not answer in time.
    case declined
    case unavailable(cause: String)
  }

  /// How long the person has for each answer.
  private static let seconds = 120
  /// libgpg-error's timeout, canceled, not confirmed and fully canceled.
  private static let declining = [62, 99, 114, 198]

  private let child: Mutex<Subprocess>
  private let input: Descriptor
  private let output: Descriptor
  private let stop: Cancellation

  /// Whether a program with this environment is on a desktop.
  package static func hasDisplay(in environment: [[UInt8]] = CurrentProcess.environment) -> Bool {
    environment.contains { variable in
      ["DISPLAY=", "WAYLAND_DISPLAY="].contains {
        variable.starts(with: $0.utf8) && variable.count > $0.utf8.count
      }
    }
  }

  /// A name that somebody else chose, as part of a sentence: on one line, and of modest length.
  package static func name(_ bytes: some Collection<UInt8>) -> String {
    let scalars = Array(bytes.printable.unicodeScalars)
    let kept = scalars.count > 64 ? scalars.prefix(31) + ["…"] + scalars.suffix(32) : scalars[...]
    return String(String.UnicodeScalarView(kept))
  }

  /// Starts the program, which shows nothing yet.
  package init(until stop: Cancellation) throws {
    guard Self.hasDisplay() else { throw Fault.unavailable(cause: "There is no display.") }
    let started: Subprocess
    do {
      started = try Subprocess(
        [Array("pinentry".utf8)], input: .pipe, output: .pipe, errors: .null, isBound: true)
    } catch let error as SystemError {
      throw Fault.unavailable(cause: error.isMissing ? "pinentry is not installed." : "\(error)")
    }
    guard let input = started.input, let output = started.output else {
      preconditionFailure("both are pipes")
    }
    (self.input, self.output, self.stop) = (input, output, stop)
    child = Mutex(started)
    try requireSuccess(answer())
    // The timeout closes a dialog that a killed process has left behind.
    try set(["SETTITLE": "Coffer", "SETTIMEOUT": "\(Self.seconds)"])
  }

  deinit { child.withLock { $0.end() } }

  /// Reads a secret straight into `buffer`, and returns its length.
  ///
  /// - Parameter complaint: What was wrong with the last answer.
  package func askSecret(
    _ text: String, prompt: String, complaint: String?, into buffer: UnsafeMutableRawBufferPointer
  ) throws -> Int {
    try set(["SETDESC": text, "SETPROMPT": prompt])
    if let complaint { try set(["SETERROR": complaint]) }
    try send("GETPIN")
    return try requireSuccess(answer(into: buffer))
  }

  /// Returns only if the person agrees. In a button's text, an underscore marks its key.
  package func confirm(_ text: String, yes: String, no: String) throws {
    try set(["SETDESC": text, "SETOK": yes, "SETCANCEL": no])
    try send("CONFIRM")
    try requireSuccess(answer())
  }

  /// Shows a message, and returns at once.
  package func show(_ text: String) throws {
    try set(["SETDESC": text])
    try send("MESSAGE")
  }

  package func waitUntilDismissed() throws { _ = try answer() }

  /// A pinentry that lacks a setting says so, and does without.
  private func set(_ settings: KeyValuePairs<String, String>) throws {
    for (command, text) in settings {
      try send(command, text)
      _ = try answer()
    }
  }

  /// Some pinentries take text for markup and most do not, so no escape would suit them all. The
  /// three characters that make markup are replaced by harmless ones.
  private func send(_ command: String, _ text: String = "") throws {
    let standIns: [Unicode.Scalar: Unicode.Scalar] = ["<": "‹", ">": "›", "&": "+"]
    let plain = text.utf8.printable(keeping: [10]).unicodeScalars.map { standIns[$0] ?? $0 }
    do {
      try input.write(Assuan.line(command, String(String.UnicodeScalarView(plain)))[...])
    } catch is SystemError { throw Self.ended }
  }

  private func answer(into buffer: UnsafeMutableRawBufferPointer = .init(start: nil, count: 0))
    throws -> Assuan.Outcome
  {
    let deadline = Deadline(in: .seconds(Self.seconds))
    do {
      return try Assuan.answer(into: buffer) {
        while !Readiness.wait(for: [.toRead(output)], patience: .milliseconds(100)) {
          try stop.check()
          guard !deadline.hasPassed else { throw Fault.declined }
        }
        var byte: UInt8 = 0
        let count = try withUnsafeMutableBytes(of: &byte) { try output.readSome(into: $0) }
        guard count == 1 else { throw Self.ended }
        return byte
      }
    } catch is Malformed {
      throw Fault.unavailable(cause: "pinentry's answer makes no sense.")
    }
  }

  @discardableResult
  private func requireSuccess(_ outcome: Assuan.Outcome) throws -> Int {
    switch outcome {
    case .done(let count): return count
    case .failed(let code, _) where Self.declining.contains(code): throw Fault.declined
    case .failed(_, let text):
      throw Fault.unavailable(cause: "pinentry cannot draw on this desktop (\(text)).")
    }
  }

  private static let ended = Fault.unavailable(cause: "pinentry ended without an answer.")
}
