import CofferDevice
import CofferKit
import CofferLedger
import CofferSystem
import Synchronization

/// The agent as a process: starting one, and being one.
///
/// It is the `coffer` command, run with ``argument``. It gets a ``Ticket`` over a pipe, and no
/// password or PIN, and answers with its notices, any error, and the vault's id.
package enum AgentProcess {
  package static let argument = Array("__agent".utf8)

  /// Starts an agent in place of any that the store has, and returns its vault's id once it serves.
  ///
  /// - Parameter program: The `coffer` command.
  @discardableResult
  package static func start(
    for store: Store, with ticket: Ticket, idleSeconds: Int, program: FilePath = "/proc/self/exe"
  ) throws -> String {
    let program = try DiskFiles().resolve(program)
    let child = try Subprocess(
      [program.bytes, argument], input: .pipe, output: .pipe, errors: .null)
    let folder = try store.folder.absolute()
    if let input = child.input { try ticket.handOver(to: input) { $0.values(folder, idleSeconds) } }
    // What ends here is the process that was started; the one that it leaves behind answers.
    _ = try child.wait(until: store.monitor.cancellation)
    var answer = ByteReader(
      try child.output?.readAll(limit: 1 << 20, until: store.monitor.cancellation)?[...] ?? [])
    guard let notices = try? [String](from: &answer) else {
      throw CofferError(
        .failed,
        "The agent ended as it started. Give the password with --password-file to do without it.")
    }
    notices.forEach(store.monitor.notice)
    if let error: CofferError = try answer.value() { throw error }
    return try answer.value()
  }

  /// Runs this process as an agent, until it locks.
  package static func run() throws {
    try CurrentProcess.detach()
    CurrentProcess.raiseFileLimit()
    let stop = CurrentProcess.stopOnSignals()
    let notices = Notices()
    let started = Result { try begin(Monitor(notice: notices.add)) }
    var answer = ByteWriter()
    let failure: CofferError? =
      if case .failure(let error) = started { CofferError(error) } else { nil }
    answer.values(notices.all, failure, (try? started.get().vaultID) ?? "")
    let agent: Agent
    do {
      try Descriptor.standardOutput.write(answer.bytes[...])
      try CurrentProcess.releaseStandardStreams()
      agent = try started.get()
    } catch {
      // Whoever asked for the unlock has not heard that it worked, so it must not last.
      _ = try? started.get().lock()
      throw error
    }
    agent.wait(until: stop) { try? Clipboard.clear() }
  }

  private static func begin(_ monitor: Monitor) throws -> Agent {
    let (ticket, rest) = try Ticket.take(from: .standardInput)
    var reader = ByteReader(rest)
    var store = Store(folder: try reader.value() as FilePath, environment: try .live)
    store.monitor = monitor
    let agent = try Agent(
      store.open(ticket), at: AgentAddress(of: store), idleSeconds: reader.value(),
      clock: SystemClock())
    agent.watchSession(store.environment.device)
    let dayKeys = DayKeys(store.environment.device, files: DiskFiles(), clock: SystemClock())
    // On a thread of its own, so that a slow keystore delays neither a request nor the lock.
    inBackground {
      while true {
        pause(for: .seconds(60))
        dayKeys.advanceInPassing()
      }
    }
    inBackground {
      var sync = AutoSync(agent.state, clock: SystemClock())
      while true {
        sync.step()
        pause(for: .seconds(2))
      }
    }
    return agent
  }
}

/// What the vault had to say while it opened.
private final class Notices: Sendable {
  private let sentences = Mutex<[String]>([])

  var all: [String] { sentences.withLock { $0 } }

  @Sendable func add(_ sentence: String) { sentences.withLock { $0.append(sentence) } }
}
