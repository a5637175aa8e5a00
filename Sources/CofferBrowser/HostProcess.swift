import CofferAgent
import CofferDevice
import CofferExchange
import CofferFront
import CofferKit
import CofferSystem

/// The program that a browser starts. It serves one unlocking of one vault, and then replaces
/// itself with a fresh copy, which inherits the pipes and the ``Link`` and none of the memory.
package enum HostProcess {
  package static func run() throws {
    let input = Descriptor.standardInput
    guard !input.isTerminal else {
      throw CofferError(.invalid, "Browsers start this program. Run 'coffer browser install'.")
    }
    let kept = try CurrentProcess.takeKept().map { try Link(decoding: $0[...]) }
    let environment = try Environment.live
    let folder = try Pairings.servedStore(in: environment.stateFolder, files: environment.files)
    let store = Store(folder: folder, environment: environment)
    let address = try AgentAddress(of: store)
    let link = kept ?? Link(browser: Browser.name(startingHostWith: CurrentProcess.arguments))
    let alerts = Alerts(of: link.browser, for: store)
    let host = Host(
      link, agentAt: address,
      write: { try Descriptor.standardOutput.write($0[...]) }, alert: alerts.raise,
      onConnect: { try bind(to: $0, at: address) })
    // The extension hears of a lock only once the other processes have let go too.
    if kept != nil { _ = try? AgentClient(at: address, monitor: Monitor()) }
    try host.announce(isLocked: true)
    while !host.isSpent {
      try host.catchUp()
      var bytes: [UInt8] = []
      if Readiness.wait(for: [.toRead(input)], patience: .zero) {
        bytes = try input.readSome(limit: 64 << 10)
        if bytes.isEmpty { return }
      }
      try host.receive(bytes)
      if !host.isSpent { host.wait(for: .toRead(input)) }
    }
    try host.catchUp()
    try CurrentProcess.restart(keeping: host.link.encoded)
  }

  /// Has a lock wait for this process. If the browser does not take a reply, so that the process
  /// cannot replace itself, it ends.
  private static func bind(to agent: BrowserClient, at address: AgentAddress) throws {
    try address.keyHolders.join()
    inBackground { [end = agent.hangUp] in
      while !end.wait(patience: .seconds(3600)) {}
      CurrentProcess.end(after: .seconds(1), status: 1)
    }
  }
}
