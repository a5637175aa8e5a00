import CofferAgent
import CofferKit

extension Store {
  /// Ends the store's agent if it holds `vault`, and waits until its memory is gone.
  func lockAgent(of vault: Vault) throws {
    guard let agent = try AgentConnection(to: AgentAddress(of: self)),
      try agent.status(monitor)?.vault == vault.id
    else { return }
    if try agent.lock(monitor) > 0 { Console.say("Waiting for work that is under way.") }
    try agent.waitForEnd(until: Console.stop)
  }
}
