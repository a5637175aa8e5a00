import CofferCredentials
import CofferKit
import CofferSystem
import Synchronization

/// The process that listens at a store's SSH socket on a desktop, whether or not an agent runs.
///
/// It is the `coffer` command, run with ``argument``, and knows only the store's path. It passes each
/// connection to the agent unread, after an ``UnlockProcess`` if there is no agent. So no password,
/// key or signature goes through it, and it is the same whichever vault was open.
///
/// It ends when its socket is another's or gone, or the store is gone.
package enum RelayProcess {
  package static let argument = Array("__ssh".utf8)

  /// Starts one in place of any that the store has, and returns once it listens.
  package static func start(for store: FilePath) throws {
    let child = try Subprocess(
      [CurrentProcess.program.bytes, argument], input: .bytes(store.absolute().bytes),
      output: .pipe, errors: .null)
    let answer = try child.output?.readAll(limit: 64 << 10) ?? []
    _ = try child.wait()
    guard let start = try? Wire.decode(Start.self, from: answer[...]) else {
      throw CofferError(.failed, "The process for the SSH socket ended as it started.")
    }
    if let failure = start.failure { throw failure }
  }

  package static func run() throws {
    let input = Descriptor.standardInput
    guard !input.isTerminal, let bytes = try input.readAll(limit: 64 << 10),
      case let folder = FilePath(bytes: bytes), folder.isAbsolute
    else { throw CofferError(.invalid, "Only Coffer starts that, for the SSH socket.") }
    try CurrentProcess.detach()
    let stop = CurrentProcess.stopOnSignals()
    let started = Result { try Relay(for: Store(folder: folder, environment: .live)) }
    let failure: CofferError? =
      if case .failure(let error) = started { CofferError(error) } else { nil }
    try Descriptor.standardOutput.write(Wire.encode(Start(failure: failure))[...])
    try CurrentProcess.releaseStandardStreams()
    try started.get().serve(until: stop)
  }

  private struct Start: Codable {
    let failure: CofferError?
  }
}

private final class Relay: Sendable {
  /// If vaults are to lock immediately: the time that ssh gets to sign in.
  private static let briefUnlock = 15
  /// How long one that has been replaced goes on with the connections that it has.
  private static let grace = Duration.seconds(600)

  private let store: Store
  private let address: AgentAddress
  private let place: PlacedListener
  /// By its path, so that after an upgrade it is the new one.
  private let program = CurrentProcess.program
  private let connections = Atomic(0)
  private let isOver = Atomic(false)

  init(for store: Store) throws {
    let address = try AgentAddress(of: store)
    try makePrivateFolder(address.folder)
    place = try holdingLock(on: address.folder) { try PlacedListener(at: address.sshSocket) }
    (self.store, self.address) = (store, address)
  }

  func serve(until stop: Cancellation) {
    inBackground(accept)
    var hasStore: Bool { (try? DiskFiles().exists(store.folder)) != false }
    var isWanted: Bool { hasStore && (try? stop.check()) != nil }
    while isWanted, place.isInPlace { pause(for: .seconds(1)) }
    place.removeFile()
    place.listener.shutDown()
    let deadline = Deadline(in: Self.grace)
    while isWanted, !isIdle, !deadline.hasPassed { pause(for: .milliseconds(200)) }
    isOver.store(true, ordering: .releasing)
    Deadline(in: .seconds(1)).wait { isIdle }
    if !hasStore { DialogTurn(at: address).forget() }
  }

  private var isIdle: Bool { connections.load(ordering: .relaxed) == 0 }

  @Sendable private func accept() {
    while true {
      do {
        guard let socket = try place.listener.accept() else { return }
        guard try socket.peerUser == CurrentProcess.user, !passOn(socket),
          connections.load(ordering: .relaxed) < Agent.connectionLimit
        else { continue }
        connections.add(1, ordering: .relaxed)
        inBackground { [self] in
          try? serveWhileLocked(socket)
          connections.subtract(1, ordering: .relaxed)
        }
      } catch {
        // Out of files or memory for the moment.
        pause(for: .milliseconds(50))
      }
    }
  }

  /// Only a request for keys is worth a dialog. Others get the no that the agent would give.
  private func serveWhileLocked(_ socket: Socket) throws {
    let stop = Cancellation { [self] in
      isOver.load(ordering: .acquiring) || socket.waitForHangUp(patience: .zero)
    }
    while let type = try socket.peek(until: stop), !passOn(socket) {
      if SSHAgentProtocol.needsKeys(type: type), try unlock(for: socket, until: stop),
        passOn(socket)
      {
        return
      }
      // It may be a key that ssh-add offers.
      var request = try socket.receive(
        limit: SSHAgentProtocol.messageLimit, patience: Frame.patience)
      request?.wipe()
      try socket.send(SSHAgentProtocol.refusal[...], patience: Frame.patience)
    }
  }

  /// A program with no display, such as a nightly job, has nobody to wait for.
  private func unlock(for socket: Socket, until stop: Cancellation) throws -> Bool {
    let process = RunningProcess(socket.peerProcess)
    guard process?.environment.map(Pinentry.hasDisplay) != false else { return false }
    let seconds = store.preferences.idleSeconds
    return try UnlockProcess.ask(
      for: Asker(process, wantsTo: "use your SSH keys", on: .program), toUnlock: store.folder,
      idleSeconds: seconds > 0 ? seconds : Self.briefUnlock, program: program, until: stop)
      == .unlocked
  }

  /// Returns whether an agent has been given the connection.
  private func passOn(_ socket: Socket) -> Bool {
    (try? Socket(toAgentAt: address.relaySocket)?.pass(socket)) != nil
  }
}
