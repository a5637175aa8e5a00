import CofferAgent
import CofferHTTP
import CofferKit
import CofferMedia
import CofferServing
import CofferSystem
import CofferWorker

/// The one process that faces the network. The agent starts it, and it ends with that agent.
///
/// It has no key of the vault and none of its rules. Before it reads a byte from the network it gives
/// up every file and every new connection, so all that it can reach is what the agent offers phones.
package enum PhoneProcess {
  /// It writes one line, which is empty if it listens and else the reason, and closes its output.
  package static func run() -> Never {
    guard let line = try? start() else { CurrentProcess.endAtOnce(status: 1) }
    line.waitForEnd()
    CurrentProcess.endAtOnce(status: 0)
  }

  private static func start() throws -> PhoneLine {
    try CurrentProcess.harden()
    let output = try Descriptor(duplicating: 1, name: "the agent")
    do {
      let line = try serve()
      try output.write("\n")
      return line
    } catch {
      try output.write("\(error)\n")
      throw error
    }
  }

  private static func serve() throws -> PhoneLine {
    let input = Descriptor.standardInput
    let given = input.isTerminal ? [] : try input.readAll(limit: 16 << 20) ?? []
    guard let launch = try? Wire.decode(PhoneLaunch.self, from: given[...]) else {
      throw CofferError(
        .invalid, "Only an agent of the same version starts this program. Lock, and unlock again.")
    }
    let site = launch.site
    guard let host = IPAddress(site.address), let port = UInt16(exactly: site.port) else {
      throw CofferError(.invalid, "\(site.endpoint) is no address and port. Choose another.")
    }
    let address = try AgentAddress(of: Store(folder: launch.store, environment: try .live))
    try address.keyHolders.join()
    guard let line = try PhoneLine(to: address, agent: launch.agent) else { throw Cancelled() }
    let app = try PhoneApp(at: site, line: line, pages: Pages())
    let listener = try NetworkListener(at: host, port: port, name: site.endpoint)
    _ = Gazetteer.installed
    CurrentProcess.reuseBuffers()
    try CurrentProcess.releaseStandardStreams()

    // The time zone's file is read at its first use, and could not be in the sandbox.
    _ = Instant(seconds: 0).wallClock
    try Sandbox.enter(asServer: true)
    _ = try Server(app, on: listener, chain: site.certificate.chain, key: site.certificate.key)
    return line
  }
}
