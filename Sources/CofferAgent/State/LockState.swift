import CofferKit
import CofferSystem
import Synchronization

/// Decides when an agent locks, and holds its vault until the work under way is done.
final class LockState: Sendable {
  private struct State {
    var vault: Vault?
    var lastUse: Duration
    var running = 0
    var isLocked = false
    var wasToldToLock = false
    var news: [Message] = []
  }

  let idleSeconds: Int

  let approvals: Approvals
  private let clock: any TimeSource
  private let state: Mutex<State>

  init(_ vault: Vault, idleSeconds: Int, clock: any TimeSource) {
    self.idleSeconds = idleSeconds
    self.clock = clock
    approvals = Approvals(clock: clock)
    state = Mutex(State(vault: vault.atRest, lastUse: clock.uptime))
  }

  /// How long it stays unlocked if it is not used, or nil if it is locked. The clock counts time
  /// asleep and is read at every request, so no request is served late after a resume.
  var timeLeft: Duration? { state.withLock { timeLeft(&$0) } }

  /// Whether it is locked and no work is left. The keys are gone from then on.
  var isOver: Bool {
    state.withLock { state in
      if timeLeft(&state) == nil && state.running == 0 {
        state.vault = nil
      }
      return state.vault == nil
    }
  }

  /// How long work may wait for its client before it is cut off, so that a client cannot keep the
  /// keys in memory. Nil while unlocked. A slow pipe is no reason to leave, so idleness allows more.
  var patience: Duration? {
    state.withLock { timeLeft(&$0) != nil ? nil : .seconds($0.wasToldToLock ? 10 : 300) }
  }

  /// Returns how much work is still under way.
  @discardableResult
  func lock() -> Int {
    state.withLock {
      ($0.isLocked, $0.wasToldToLock) = (true, true)
      return $0.running
    }
  }

  /// Lends the vault to `work`, which may finish even if the agent locks meanwhile.
  ///
  /// - Parameter isUse: Whether it starts the idle time again.
  func withVault<Result>(isUse: Bool = true, _ work: (Vault) throws -> Result) throws -> Result {
    let vault = try state.withLock { state in
      guard timeLeft(&state) != nil, let vault = state.vault else { throw CofferError.agentLocked }
      state.running += 1
      if isUse { state.lastUse = clock.uptime }
      return vault
    }
    defer {
      state.withLock { state in
        state.running -= 1
        if isUse && timeLeft(&state) != nil { state.lastUse = clock.uptime }
      }
    }
    return try work(vault)
  }

  /// Lends the vault to the agent's own work, which idleness waits for and any other lock stops.
  func withVaultUnasked<Result>(_ work: (Vault) throws -> Result) throws -> Result {
    try withVault(isUse: false) { held in
      var vault = held
      vault.monitor = Monitor(
        tell: leave, isCancelled: { [self] in state.withLock { $0.wasToldToLock } })
      return try work(vault)
    }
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
    state.withLock { state in
      defer { state.news = [] }
      return state.news
    }
  }

  private func timeLeft(_ state: inout State) -> Duration? {
    let left = state.lastUse + .seconds(idleSeconds) - clock.uptime
    if left <= .zero { state.isLocked = true }
    return state.isLocked ? nil : left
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
