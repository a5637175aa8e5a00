import CofferSystem

/// The client of the processes that parse media. It starts each ``WorkerProgram`` when it needs it and
/// ends it when it goes, and trusts nothing that it says. For one thread.
package final class MediaWorker {
  package struct Settings: Sendable {
    /// Where the programs are.
    package var folder: FilePath
    /// How long one file may take, or one segment of a film.
    package var patience = Duration.seconds(60)

    private(set) var yieldsToOthers = false

    package init(folder: FilePath) { self.folder = folder }

    /// The same at low priority, and with the time that this may cost on a busy machine.
    package var yielding: Settings {
      var settings = self
      (settings.yieldsToOthers, settings.patience) = (true, patience * 5)
      return settings
    }
  }

  package enum Failure: Error, Equatable, CustomStringConvertible {
    case unavailable(FilePath, WorkerProgram)
    case refused
    case crashed
    case stalled

    package var description: String {
      switch self {
      case .unavailable(let path, let program): "Cannot run \(path). \(program.advice)"
      case .refused: "It is damaged, too large, or in a form that cannot be decoded."
      case .crashed: "The media worker crashed on it."
      case .stalled: "The media worker took too long over it."
      }
    }
  }

  /// Passes a range of the file to a sink, in order.
  package typealias Source = (Range<Int>, (ArraySlice<UInt8>) throws -> Void) throws -> Void

  private static let outputLimit = 512 << 10

  let settings: Settings
  private let stop: Cancellation
  private var processes: [WorkerProgram: (child: Subprocess, socket: Socket)] = [:]

  package init(_ settings: Settings, until stop: Cancellation) {
    self.settings = settings
    self.stop = stop
  }

  deinit { for process in processes.values { process.child.end() } }

  /// A file's facts, and a small upright JPEG of it if it can be shown. Nil if it is not of that kind.
  package func examine(as kind: MediaFormat.Kind, size: Int, from source: Source) throws -> (
    facts: MediaFacts, thumbnail: [UInt8]?
  )? {
    let (answer, output) = try gather(.examine, by: kind, size: size, from: source)
    if answer.isEmpty { return nil }
    guard let facts = try? MediaFacts(decoding: answer), facts.format.kind == kind,
      facts.motion?.upperBound ?? 0 <= size, facts.dating?.source != .correction,
      !facts.canBeShown || MediaFormat(startingWith: output[...]) == .jpeg
    else { throw Failure.crashed }
    return (facts, facts.canBeShown ? output : nil)
  }

  /// Makes a JPEG of a picture.
  ///
  /// - Parameter output: Takes bytes and their offset. It throws `Malformed` for a wrong offset.
  package func convert(
    size: Int, from source: Source, to output: (Int, ArraySlice<UInt8>) throws -> Void
  ) throws {
    _ = try run(.convert, by: .picture, size: size, within: settings.patience, source, output)
  }

  /// What the QR codes in a picture say.
  package func codes(in picture: ArraySlice<UInt8>) throws -> [String] {
    let (_, list) = try gather(.scan, by: .picture, size: picture.count) { range, sink in
      for start in stride(from: range.lowerBound, to: range.upperBound, by: Self.outputLimit) {
        try sink(picture.prefix(range.upperBound).dropFirst(start).prefix(Self.outputLimit))
      }
    }
    guard let codes = try? [String](decoding: list[...]) else { throw Failure.crashed }
    return codes
  }

  /// Runs a job whose output is small and comes in order.
  func gather(_ task: MediaJob.Task, by kind: MediaFormat.Kind, size: Int, from source: Source)
    throws -> (answer: ArraySlice<UInt8>, output: [UInt8])
  {
    var output: [UInt8] = []
    let answer = try run(task, by: kind, size: size, within: settings.patience, source) {
      guard $0 == output.count, $0 + $1.count <= Self.outputLimit else { throw Malformed() }
      output += $1
    }
    return (answer, output)
  }

  func run(
    _ task: MediaJob.Task, _ arguments: [UInt8] = [], by kind: MediaFormat.Kind, size: Int,
    within patience: Duration,
    _ source: Source, _ output: (Int, ArraySlice<UInt8>) throws -> Void
  ) throws -> ArraySlice<UInt8> {
    try run(
      task, arguments, in: WorkerProgram(for: kind), size: size, within: patience, source, output)
  }

  func run(
    _ task: MediaJob.Task, _ arguments: [UInt8], in program: WorkerProgram, size: Int,
    within patience: Duration,
    _ source: Source, _ output: (Int, ArraySlice<UInt8>) throws -> Void
  ) throws -> ArraySlice<UInt8> {
    let socket = try socket(for: program)
    let deadline = SystemClock().uptime + patience
    /// The time left for the next message.
    func left() throws -> Duration {
      try stop.check()
      let left = deadline - SystemClock().uptime
      guard left > .zero else { throw Socket.Fault.stalled }
      return min(left, settings.patience)
    }
    do {
      let job = MediaJob(
        task: task, arguments: arguments[...], size: size,
        seconds: Int(patience.components.seconds) + 1)
      try socket.send(job.encoded[...], patience: left(), until: stop)
      while let message = try socket.receive(
        limit: WorkerMessage.sizeLimit, patience: left(), until: stop)
      {
        var reader = ByteReader(message[...])
        switch try reader.choice() as WorkerMessage {
        case .wants:
          let range: Range<Int> = try reader.value()
          guard range.lowerBound >= 0, range.upperBound <= size else { throw Malformed() }
          try source(range) { try socket.send($0, patience: left(), until: stop) }
        case .output: try output(reader.number(), reader.rest)
        case .done: return reader.rest
        case .refused: throw Failure.refused
        case .ready: throw Malformed()
        }
      }
      throw Socket.Fault.closed
    } catch  where error as? Failure != .refused {
      processes.removeValue(forKey: program)?.child.end()
      if case Socket.Fault.stalled = error { throw Failure.stalled }
      throw error is Socket.Fault || error is Malformed ? Failure.crashed : error
    }
  }

  private func socket(for program: WorkerProgram) throws -> Socket {
    if let process = processes[program] { return process.socket }
    let path = program.path(in: settings.folder)
    let unavailable = Failure.unavailable(path, program)
    guard
      let child = try? Subprocess(
        [path.bytes], environment: program.environment, input: .socket,
        output: .null, errors: .null, isBound: true), let input = child.input
    else { throw unavailable }
    if settings.yieldsToOthers { child.yieldToOthers() }
    do {
      let socket = try Socket(adopting: input)
      let greeting = try socket.receive(limit: 1, patience: settings.patience, until: stop)
      guard greeting == [WorkerMessage.ready.rawValue] else { throw unavailable }
      processes[program] = (child, socket)
      return socket
    } catch {
      child.end()
      throw error is Cancelled ? error : unavailable
    }
  }
}
