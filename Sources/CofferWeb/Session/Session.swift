import CofferAgent
import CofferFront
import CofferKit
import CofferLedger
import CofferSystem
import Synchronization

/// This process's hold on one agent. It takes no second one: once that agent has locked, the
/// session is spent.
final class Session: Sendable {
  private struct Visit {
    /// Whatever is asked of the vault names it, so a page that is left over from an earlier
    /// unlocking can neither read this vault nor write into it.
    let token = Token()
    let agent: AgentStatus
  }

  let news = News()
  let drafts: Drafts
  let breaches = KnownBreaches()
  let trashProof = RecentProof()
  /// So that the Secret Key's sheet can follow its words, and both a new vault's password.
  let wordsProof = RecentProof()
  private let plainStore: Store
  private let visit = Mutex<Visit?>(nil)
  private let spent = Atomic(false)
  private let renewed = Mutex<String?>(nil)
  private let stops = Atomic(0)

  init(_ store: Store, drafts: [Draft]) { (plainStore, self.drafts) = (store, Drafts(drafts)) }

  /// Whether the process is to make way for a fresh one.
  var isSpent: Bool { spent.load(ordering: .acquiring) }

  var token: Token? { isSpent ? nil : visit.withLock { $0?.token } }

  var store: Store {
    var store = plainStore
    store.monitor = Monitor(
      tell: { [news] in news.add($0) }, isCancelled: { [self] in isSpent })
    return store
  }

  /// The agent, for passive requests that no person has made.
  var agentToWatch: AgentClient? {
    let agent = token.flatMap { try? vault(for: Array($0.text.utf8)) }
    // An agent that only waits for its own work would lock on being asked.
    return agent?.status.secondsLeft == 0 ? nil : agent
  }

  /// For long work: the page sees its progress, and can stop it.
  var watchedStore: Store {
    var store = store
    let before = stops.load(ordering: .acquiring)
    store.monitor.progress = { [news] in news.set(done: $0, of: $1) }
    store.monitor.isCancelled = { [self] in isSpent || stops.load(ordering: .acquiring) != before }
    return store
  }

  func stopWatchedWork() { stops.add(1, ordering: .releasing) }

  func spend() { spent.store(true, ordering: .releasing) }

  /// The id of the vault that the next process is to show without being asked, if any.
  var bequest: String? { renewed.withLock { $0 } }

  /// Makes way for a process that shows the same vault, and has seen no other's password or keys.
  func renew(for vault: AgentClient) {
    renewed.withLock { $0 = vault.id }
    spend()
  }

  /// Starts an agent, and takes hold of it.
  func unlock(with ticket: Ticket) throws -> Token {
    try attach(
      to: AgentProcess.start(
        for: store, with: ticket, idleSeconds: store.appIdleSeconds,
        program: CurrentProcess.sibling("coffer")))
  }

  /// Takes hold of the store's agent.
  ///
  /// - Parameter vault: The id of the vault that it must have, since another unlock may overtake one.
  func attach(to vault: String? = nil) throws -> Token {
    guard let agent = try store.agent?.status, vault == nil || agent.vault == vault else {
      throw VisitOver()
    }
    try AgentAddress(of: plainStore).keyHolders.join()
    let token = try visit.withLock { visit in
      guard visit == nil else { throw VisitOver() }
      let begun = Visit(agent: agent)
      visit = begun
      return begun.token
    }
    inBackground { [self] in
      // Asking for the status does not count as using the vault.
      if let connection = try? AgentConnection(to: AgentAddress(of: plainStore)) {
        while (try? connection.status(Monitor()))?.process == agent.process {
          pause(for: .milliseconds(100))
        }
      }
      spend()
    }
    return token
  }

  /// A new connection to the session's agent, for a request that names the visit.
  func vault(for given: [UInt8]) throws -> AgentClient {
    guard !isSpent, let visit = visit.withLock({ $0 }), visit.token.matches(given) else {
      throw VisitOver()
    }
    guard
      let client = try AgentClient(servingAt: AgentAddress(of: plainStore), monitor: store.monitor),
      client.status.process == visit.agent.process,
      client.id == visit.agent.vault
    else {
      // The page reloads on hearing this, and has to meet the next process.
      spend()
      throw VisitOver()
    }
    return client
  }
}

/// The page belongs to an unlocking that has ended.
struct VisitOver: Classified {
  var classified: CofferError {
    CofferError(.locked, "The vault has been locked. Unlock it again.")
  }
}
