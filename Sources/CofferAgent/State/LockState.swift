import CofferKit
import CofferSystem
import Synchronization

/// Decides when an agent locks, lends its vault until then, and has the work under way stop.
///
/// Idleness waits for work that makes progress. For a client's work, progress is a use like any
/// other. The agent's own work only puts the lock off: once the idle time is up, the agent is
/// *overdue*, and locks when that work ends or stalls, or as soon as a client asks for anything.
final class LockState: Sendable {
  private struct State {
    var vault: Vault?
    var lastUse: Duration
    var running = 0
    var runningUnasked = 0
    var lastUnaskedProgress: Duration?
    var isLocked = false
    var news: [Message] = []
  }

  let idleSeconds: Int

  let approvals: Approvals
  let phoneServer: PhoneServer
  /// Of two syncs at once, one would miss a root that the other has just replaced.
  let syncing = Turn()
  private let clock: any TimeSource
  private let state: Mutex<State>

  init(_ vault: Vault, idleSeconds: Int, clock: any TimeSource) {
    self.idleSeconds = idleSeconds
    self.clock = clock
    approvals = Approvals(clock: clock)
    phoneServer = PhoneServer(clock: clock)
    state = Mutex(State(vault: vault.atRest, lastUse: clock.uptime))
  }

  /// How long it stays unlocked if it is not used: zero if it is overdue, and nil if it is locked.
  /// The clock counts time asleep and is read at every request, so none is served late after a resume.
  var timeLeft: Duration? { state.withLock { timeLeft(&$0) } }

  var isLocked: Bool { timeLeft == nil }

  /// Whether it is locked and all work has stopped.
  var isOver: Bool { state.withLock { timeLeft(&$0) == nil && $0.running == 0 } }

  /// Locks, and gives up the vault. Nil the second time.
  func surrender() -> Vault? {
    lock()
    return state.withLock { $0.vault.take() }
  }

  func lock() { state.withLock { $0.isLocked = true } }

  /// Lends the vault to work that a client has asked for. Its monitor stops the work at a lock.
  ///
  /// - Parameter isUse: Whether the work, and its progress, start the idle time again.
  func withVault<Result>(isUse: Bool = true, _ work: (Vault) throws -> Result) throws -> Result {
    var vault = try state.withLock { state in
      if timeLeft(&state) == .zero { state.isLocked = true }
      return try lend(&state)
    }
    if isUse { noteUse() }
    defer {
      if isUse { noteUse() }
      state.withLock { $0.running -= 1 }
    }
    vault.monitor = Monitor(
      progress: { [self] _, _ in if isUse { noteUse() } }, isCancelled: { [self] in isLocked })
    return try work(vault)
  }

  /// Lends the vault to the agent's own work. Its monitor stops the work at a lock, puts idleness
  /// off while there is progress, and keeps notices for the next client.
  func withVaultUnasked<Result>(_ work: (Vault) throws -> Result) throws -> Result {
    var vault = try state.withLock { state in
      guard timeLeft(&state) != .zero else { throw CofferError.agentLocked }
      let vault = try lend(&state)
      state.runningUnasked += 1
      return vault
    }
    defer {
      state.withLock {
        $0.running -= 1
        $0.runningUnasked -= 1
        if $0.runningUnasked == 0 { $0.lastUnaskedProgress = nil }
      }
    }
    vault.monitor = Monitor(
      progress: { [self] _, _ in
        state.withLock { if timeLeft(&$0) != nil { $0.lastUnaskedProgress = clock.uptime } }
      }, tell: leave, isCancelled: { [self] in isLocked })
    return try work(vault)
  }

  /// Lends the vault to work that can wait for another day. Its monitor stops the work when the idle
  /// time is up, and drops notices.
  func withVaultAtLeisure<Result>(_ work: (Vault) throws -> Result) throws -> Result {
    var vault = try state.withLock { state in
      guard timeLeft(&state) != .zero else { throw CofferError.agentLocked }
      return try lend(&state)
    }
    defer { state.withLock { $0.running -= 1 } }
    vault.monitor = Monitor(tell: { _ in }, isCancelled: { [self] in timeLeft ?? .zero == .zero })
    return try work(vault)
  }

  /// Goes on with `vault` in place of the one held, if it has a newer key.
  func follow(_ vault: Vault) {
    state.withLock {
      if $0.vault?.epoch != vault.epoch && $0.vault != nil { $0.vault = vault.atRest }
    }
  }

  /// Keeps a notice about work that nobody asked for, until somebody asks for something.
  @Sendable func leave(_ message: Message) {
    state.withLock { $0.news = ($0.news.filter { $0 != message } + [message]).suffix(8) }
  }

  func takeNews() -> [Message] {
    let news = state.withLock { state in
      defer { state.news = [] }
      return state.news
    }
    return news + [phoneServer.takeNotice()].compactMap(\.self)
  }

  /// One that comes after the idle time is up does not undo that.
  private func noteUse() {
    state.withLock { if let left = timeLeft(&$0), left > .zero { $0.lastUse = clock.uptime } }
  }

  private func lend(_ state: inout State) throws -> Vault {
    guard timeLeft(&state) != nil, let vault = state.vault else { throw CofferError.agentLocked }
    state.running += 1
    return vault
  }

  private func timeLeft(_ state: inout State) -> Duration? {
    let idleSince = clock.uptime - .seconds(idleSeconds)
    let isProgressing = state.lastUnaskedProgress.map { $0 > idleSince } ?? false
    if state.lastUse <= idleSince && !isProgressing { state.isLocked = true }
    return state.isLocked ? nil : max(.zero, state.lastUse - idleSince)
  }
}

extension Vault {
  /// As an agent holds it between requests: with no client's monitor, and no client's proof.
  var atRest: Vault {
    var vault = self
    (vault.monitor, vault.assurance) = (Monitor(), .unproven)
    return vault
  }
}
