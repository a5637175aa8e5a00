import CofferAgent
import CofferKit
import CofferLedger
import CofferSystem
import Synchronization

/// Keeps a slow pipe from holding this command, and what the agent has given it, past a lock.
enum LockWatch {
  private static let hasAgentEnded = Atomic(false)
  private static let isStreaming = Atomic(false)
  private static let hasCutOff = Atomic(false)

  /// Requested as ``Console/stop`` is, and after a lock for a stream or for a reader that is behind.
  static let stop = Cancellation {
    guard hasAgentEnded.load(ordering: .acquiring), mayBeBlocked else {
      return (try? Console.stop.check()) == nil
    }
    hasCutOff.store(true, ordering: .releasing)
    return true
  }

  /// Starts to watch the agent that this command works with. Call it on the main thread.
  static func follow(_ agent: AgentClient) -> AgentClient {
    let (main, end) = (Interrupter(), agent.end)
    inBackground {
      while !end.wait(patience: .seconds(3600)) {}
      hasAgentEnded.store(true, ordering: .releasing)
      while true {
        if mayBeBlocked { main.interrupt() }
        pause(for: .milliseconds(20))
      }
    }
    return agent
  }

  /// Runs work that passes a file between `pipe` and the vault. Call it on the main thread.
  ///
  /// Through an agent, a lock waits until this process has gone, and bytes that cross the pipe are
  /// a use of the vault however slowly they do.
  static func streaming<Result>(
    through pipe: Descriptor, with vault: any VaultAccess, of store: Store,
    _ work: () throws -> Result
  ) throws -> Result {
    guard let agent = (vault as? AgentClient)?.status else { return try work() }
    let (main, address) = (Interrupter(), try AgentAddress(of: store))
    try address.keyHolders.join()
    isStreaming.store(true, ordering: .releasing)
    defer { isStreaming.store(false, ordering: .releasing) }
    inBackground {
      var told = 0
      while true {
        pause(for: .seconds(min(agent.idleSeconds, 60)) / 4 + .milliseconds(10))
        guard isStreaming.load(ordering: .acquiring) else { return }
        // A write that is part way through is counted only once it returns.
        main.interrupt()
        pause(for: .milliseconds(10))
        guard case let count = pipe.transferred, count != told else { continue }
        told = count
        try? AgentConnection(to: address)?.noteUse(of: agent)
      }
    }
    do { return try work() } catch {
      let error = explain(error)
      if error == .lockedMeanwhile || error.reason == .agentEnded {
        pipe.takeBack(written: pipe === Descriptor.standardOutput ? pipe.transferred : 0)
      }
      throw error
    }
  }

  /// Whether `error` only says that something stopped, and the lock is why.
  static func isCause(of error: any Error) -> Bool {
    hasCutOff.load(ordering: .acquiring) && CofferError(error).kind == .cancelled
  }

  private static func explain(_ error: any Error) -> CofferError {
    isCause(of: error) ? .lockedMeanwhile : CofferError(error)
  }

  private static var mayBeBlocked: Bool {
    isStreaming.load(ordering: .acquiring)
      || !Readiness.wait(for: [.toWrite(.standardOutput)], patience: .zero)
  }
}

extension Store {
  /// Opens a vault in this process, which no lock stops. `lock` and `status` say that it runs.
  func openHere(_ ticket: Ticket) throws -> Vault {
    try AgentAddress(of: self).keyHolders.joinIndependently()
    return try open(ticket)
  }
}
