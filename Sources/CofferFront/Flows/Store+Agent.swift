import CofferAgent
import CofferKit

extension Store {
  /// Nil if none runs.
  package var agent: AgentClient? {
    get throws { try AgentClient(at: AgentAddress(of: self), monitor: monitor) }
  }

  /// To be called before a store is made here: an agent may still hold one that was deleted.
  package func lockAgentIfVacant() throws {
    if try isVacant { try AgentConnection(to: AgentAddress(of: self))?.lock(monitor) }
  }

  /// To be called before the store is opened without its agent. That upgrades one of an earlier
  /// format, after which an agent of that release would hold its keys and be of no use.
  package func endEarlierAgent() throws {
    if awaitsUpgrade { _ = try agent }
  }

  /// Ends the store's agent if it holds `vault`, and waits until its memory is gone.
  func lockAgent(of vault: Vault) throws {
    guard let agent = try AgentConnection(to: AgentAddress(of: self)),
      try agent.status(monitor)?.vault == vault.id
    else { return }
    try lock(agent)
    try agent.waitForEnd(until: monitor.cancellation)
  }

  func lock(_ agent: AgentConnection) throws {
    if try agent.lock(monitor) > 0 { monitor.tell(Message(.finishingWork)) }
  }
}
