import CofferCredentials
import CofferKit
import CofferSystem
import Synchronization

/// The agent's side of the connections from ssh.
final class SSHServer: Sendable {
  /// How many signatures may wait for the person. They leave room for other clients.
  private static let waitingLimit = 16

  private let state: LockState
  private let dialog = Turn()
  private let waiting = Atomic(0)
  private let refusals = Atomic(0)

  init(_ state: LockState) { self.state = state }

  /// - Parameter onUse: Called after each request for keys.
  func serve(_ socket: Socket, onUse: () -> Void = {}) throws {
    var patience: Duration? = Frame.patience
    while let request = try socket.receive(limit: SSHAgentProtocol.messageLimit, patience: patience)
    {
      patience = nil
      let reply = SSHAgentProtocol.reply(to: request) {
        defer { onUse() }
        return try keys(for: request, from: socket)
      }
      try socket.send(reply[...], patience: Frame.patience)
    }
  }

  private func keys(for request: [UInt8], from socket: Socket) throws -> [SSHKey] {
    // Every ssh lists the keys, wherever it is going. Only a signature is a use of the vault.
    let signer = SSHAgentProtocol.signer(of: request)
    func list() throws -> [StoredSSHKey] {
      try state.withVault(isUse: signer != nil) { try $0.perform(ListSSHKeys(only: signer)) }
    }
    var keys = try list()
    // If two items hold one key, it asks when either says so.
    if signer != nil, let path = keys.first(where: \.asksFirst)?.path {
      // While the person decides, the key may be removed or its folder locked.
      keys = []
      try confirm(signingWith: path, for: socket)
      keys = try list()
    }
    return keys.map(\.key)
  }

  /// Returns only if the person agrees. It holds nothing that a lock or another request waits for,
  /// and a no also answers the signatures that were waiting behind it.
  private func confirm(signingWith path: ItemPath, for socket: Socket) throws {
    defer { waiting.subtract(1, ordering: .relaxed) }
    guard waiting.add(1, ordering: .relaxed).newValue <= Self.waitingLimit else {
      throw Pinentry.Fault.declined
    }
    let asker = Asker(
      RunningProcess(socket.peerProcess),
      wantsTo: "sign with the SSH key '\(Pinentry.name("\(path)".utf8))'", on: .program)
    let stop = Cancellation { [state] in state.isLocked || socket.waitForHangUp(patience: .zero) }
    let refusalsBefore = refusals.load(ordering: .relaxed)
    try dialog.take(until: stop) {
      guard refusals.load(ordering: .relaxed) == refusalsBefore else {
        throw Pinentry.Fault.declined
      }
      do {
        // It is on the agent's own display. On one that the asker names, the asker could answer.
        try Pinentry(until: stop).confirm(asker.sentence, yes: "_Sign", no: "_Refuse")
      } catch Pinentry.Fault.declined {
        refusals.add(1, ordering: .relaxed)
        throw Pinentry.Fault.declined
      } catch Pinentry.Fault.unavailable(let cause) {
        state.leave(
          "An SSH key that asks before each signature has refused one, as no dialog could ask: \(cause) Unlock the vault from a desktop that has pinentry."
        )
        throw Pinentry.Fault.unavailable(cause: cause)
      }
    }
  }
}
