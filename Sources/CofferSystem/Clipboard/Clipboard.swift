/// The desktop's clipboard, by way of the program `coffer-clipboard`, which holds the value.
///
/// That program takes the sockets' folder and a time in milliseconds as arguments, and the value's
/// length (a word) and the value as input. It prints ``owned`` or a message, and closes its output.
package struct Clipboard: Sendable {
  /// The most bytes that can be copied.
  package static let sizeLimit = 4 << 20
  package static let defaultLifetime = Duration.seconds(30)
  /// What the program prints once the clipboard is its own.
  package static let owned = "owned\n"

  private let program: FilePath
  private let folder: FilePath
  private let environment: [String: [UInt8]]?

  /// - Parameter environment: The program's, which names the display. Nil for this process's.
  package init(program: FilePath, folder: FilePath, environment: [String: [UInt8]]? = nil) {
    self.program = program
    self.folder = folder
    self.environment = environment
  }

  /// Copies a secret, and returns once it can be pasted. After `lifetime`, time asleep included,
  /// the clipboard is cleared unless something else has been copied.
  package static func copy(_ value: [UInt8], clearAfter lifetime: Duration = defaultLifetime) throws
  {
    let program = try CurrentProcess.sibling("coffer-clipboard")
    try Clipboard(program: program, folder: CurrentProcess.runtimeFolder)
      .copy(value, clearAfter: lifetime)
  }

  /// Returns once every `coffer-clipboard` of this user has cleared its value and ended.
  package static func clear() throws { try ClearRequests.send(in: CurrentProcess.runtimeFolder) }

  package func clear() throws { try ClearRequests.send(in: folder) }

  package func copy(_ value: [UInt8], clearAfter lifetime: Duration = defaultLifetime) throws {
    guard value.count <= Self.sizeLimit else { throw ClipboardError.tooLarge }
    guard try DiskFiles().exists(program) else { throw ClipboardError.cannotRun(program) }
    let milliseconds = Int64(clamping: lifetime.attoseconds / 1_000_000_000_000_000)
    let child = try Subprocess(
      [program.bytes, folder.absolute().bytes, Array(String(max(0, milliseconds)).utf8)],
      environment: environment, input: .pipe, output: .pipe, errors: .null)
    do {
      try child.input?.write(ByteWriter.encode { $0.word(UInt64(value.count)) }[...])
      try child.input?.write(value[...])
    } catch let error as SystemError where error.isBrokenPipe {
      // The program gave up, and its answer says why.
    }
    // What ends here is the process that was started; the one that it left behind answers.
    guard try child.wait().succeeded else { throw ClipboardError.cannotRun(program) }
    let answer = try child.output?.readAll(limit: 16 << 10) ?? []
    if answer.elementsEqual(Self.owned.utf8) { return }
    throw answer.isEmpty ? ClipboardError.noAnswer : .refused(answer.withoutFinalLineEnd.printable)
  }
}

package enum ClipboardError: Error, Equatable, CustomStringConvertible {
  case tooLarge
  case cannotRun(FilePath)
  case noAnswer
  /// With the program's own message.
  case refused(String)
  case notCleared

  package var description: String {
    switch self {
    case .tooLarge:
      "At most \(Clipboard.sizeLimit >> 20) MiB can be copied. Send the value to a pipe instead."
    case .cannotRun(let program):
      "Cannot run \(program). Check that it is installed, with libxcb and libwayland-client."
    case .noAnswer:
      "Nothing was copied, because the display did not answer. Check the desktop, then try again."
    case .refused(let message):
      message
    case .notCleared:
      "coffer-clipboard did not end when asked. Copy something else to clear the clipboard."
    }
  }
}
