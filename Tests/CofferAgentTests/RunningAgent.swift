import CofferAgent
import CofferKit
import CofferKitTestSupport
import CofferLedger
import CofferTestSupport
import Testing

/// An agent in this process, on a real socket, with a vault on a simulated disk.
final class RunningAgent {
  let device = TestDevice()
  let agent: Agent
  private let folder: TemporaryFolder
  let address: AgentAddress

  init() throws {
    folder = try TemporaryFolder()
    let vault = try device.create()
    address = try AgentAddress(of: device.store, in: folder["run"])
    agent = try Agent(vault, at: address, idleSeconds: 3600, clock: device.clock)
  }

  deinit { agent.lock() }

  func connect() throws -> AgentClient {
    try #require(try AgentClient(at: address, monitor: Monitor()))
  }

  func ticket(_ password: String = TestDevice.password) throws -> Ticket {
    try device.store.ticket(for: Password(password), at: device.store.keyedHeaders(secretKey: nil))
  }
}
