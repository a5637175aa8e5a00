import CofferDevice
import CofferKit
import CofferLedger
import CofferSync
import CofferSystem
import Synchronization

/// The agent as a process: starting one, and being one.
///
/// It is the `coffer` command, run with ``argument``. It gets a ``Ticket`` over a pipe, and no
/// password or PIN, and answers with its notices, any error, and the vault's id.
package enum AgentProcess {
  package static let argument = Array("__agent".utf8)

  /// How long after a lock the process ends, even with work stuck in a system call. A commit is
  /// whole or absent however its process ends.
  private static let lastMoment = Duration.milliseconds(1500)
  /// How long an unlock waits to learn whether the last changes have reached the remotes.
  private static let remotePatience = Duration.seconds(2)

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
    let bytes = try child.output?.readAll(limit: 1 << 20, until: store.monitor.cancellation)
    guard let answer = try? Wire.decode(Start.self, from: bytes?[...] ?? []) else {
      throw CofferError(.failed, "The agent ended as it started.", remedy: .doWithoutAgent)
    }
    answer.notices.forEach(store.monitor.tell)
    if let failure = answer.failure { throw failure }
    return answer.vault
  }

  /// Runs this process as an agent, until it locks.
  package static func run() throws {
    try CurrentProcess.detach()
    CurrentProcess.raiseFileLimit()
    let stop = CurrentProcess.stopOnSignals()
    let notices = OpeningNotices()
    let started = Result { try begin(Monitor(tell: notices.add)) }

    let failure: CofferError? =
      if case .failure(let error) = started { CofferError(error) } else { nil }
    let answer = Start(
      notices: notices.all, failure: failure, vault: (try? started.get().vaultID) ?? "")
    let agent: Agent
    do {
      try Descriptor.standardOutput.write(Wire.encode(answer)[...])
      try CurrentProcess.releaseStandardStreams()
      agent = try started.get()
    } catch {
      // Whoever asked for the unlock has not heard that it worked, so it must not last.
      try? started.get().lock()
      throw error
    }
    agent.wait(until: stop)
    end(agent)
  }

  private static func end(_ agent: Agent) {
    CurrentProcess.end(after: lastMoment, status: 0)
    let clearing = Errand { _ = try? Clipboard.clear() }
    // If this fails or runs out of time, the next unlock says what was not sent.
    let vault = agent.finish()
    if let outbox = try? vault?.perform(PackOutbox()) { try? CourierProcess.start(with: outbox) }
    try? vault?.closeInbox()
    vault?.use.end(isHurried: true)
    clearing.result(by: Deadline(in: lastMoment))
    agent.waitForOtherHoldersIfSleepIsDue()
    BoundChildren.endAll()
  }

  private static func begin(_ monitor: Monitor) throws -> Agent {
    let (ticket, rest) = try Ticket.take(from: .standardInput)
    var reader = ByteReader(rest)
    var store = Store(folder: try reader.value() as FilePath, environment: try .ofProgram)
    store.monitor = monitor
    let (vault, address) = (try store.open(ticket), try AgentAddress(of: store))
    (try? vault.perform(FindUnsent(patience: remotePatience)))?.forEach(monitor.tell)
    if vault.isUndecidedInLargeRoom {
      monitor.tell(
        Message(
          "This vault lies in the store's room, in case it is hidden. There, what it purges frees no disk space.",
          remedy: .decideOnHiding))
    }
    try address.keyHolders.join()
    let relay = RelayStarter(store: store.folder)
    let agent = try Agent(
      vault, at: address, idleSeconds: reader.value(), clock: SystemClock(), onSSH: relay.start)
    if !agent.hasRelay, CurrentProcess.variable("SSH_AUTH_SOCK") == address.sshSocket.bytes {
      relay.start()
    }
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
      var mirrors = AutoMirror(agent.state, clock: SystemClock())
      while true {
        sync.step()
        mirrors.step()
        pause(for: .seconds(2))
      }
    }
    inBackground {
      while true {
        try? agent.state.withVaultUnasked {
          _ = try agent.state.phoneServer.keep(for: $0, isAsked: false)
        }
        pause(for: .seconds(1))
      }
    }
    inBackground { AutoBackup.run(agent.state) }
    inBackground { AutoReclaim.run(agent.state) }
    inBackground { AutoCatchUp.run(agent.state) }
    inBackground { [inbox = vault.inbox] in AutoInbox.run(inbox, agent.state) }
    inBackground { [use = vault.use] in
      use.catchUp(isFirst: true)
      // A machine that loses its power never gets to lock.
      while true {
        pause(for: .seconds(3))
        use.catchUp()
      }
    }
    return agent
  }
}

/// What an agent tells the process that has started it.
private struct Start: Codable {
  let notices: [Message]
  let failure: CofferError?
  let vault: String
}

/// Gives the store a relay once ssh is known to use it, so that ssh gets a dialog after the lock.
/// That never depends on what the vault holds.
private final class RelayStarter: Sendable {
  private let store: FilePath
  private let isStarted = Atomic(false)

  init(store: FilePath) { self.store = store }

  @Sendable func start() {
    guard Pinentry.hasDisplay(), !isStarted.exchange(true, ordering: .relaxed) else { return }
    try? RelayProcess.start(for: store)
  }
}
