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
    let host = Host(
      kept ?? Link(browser: Browser.name(startingHostWith: CurrentProcess.arguments)),
      agentAt: try AgentAddress(of: Store(folder: folder, environment: environment)),
      write: { try Descriptor.standardOutput.write($0[...]) }, alert: notify)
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

  /// A desktop keeps its notifications, so they name no site. Without one, nothing is lost.
  private static func notify(_ need: Host.Need) {
    let wish = need == .unlock ? "asks you to unlock Coffer" : "is waiting for your approval"
    let command = [
      "notify-send", "--app-name=Coffer", "A browser \(wish)",
      "Open the Coffer app, or run 'coffer browser approve'.",
    ]
    inBackground {
      _ = try? Subprocess(
        command.map { Array($0.utf8) }, input: .null, output: .null, errors: .null
      )
      .wait()
    }
  }
}
