import CofferKit

extension Store {
  /// To be called before a store is made here: an agent may still hold one that was deleted.
  package func lockAgentIfVacant() throws {
    if try isVacant { try AgentConnection(to: AgentAddress(of: self))?.lock(monitor) }
  }
}
