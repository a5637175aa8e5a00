import CofferAgent
import CofferCommandLine
import CofferFront
import CofferKit
import CofferSystem

extension Command {
  static var sshAgent: Command {
    Command(
      "ssh-agent", "Print the setting that has ssh use the vault's keys",
      details: """
        The vault's SSH items sign without ever leaving the agent, and one whose field 'confirm' is \
        yes asks each time. On a desktop, this leaves a process with no keys at the socket, which \
        asks for the password when the vault is locked. The socket's path stays the same, so it can \
        be given to IdentityAgent too.
        """,
      examples: [
        "coffer add Keys/laptop --type ssh < ~/.ssh/id_ed25519", "eval \"$(coffer ssh-agent)\"",
      ]
    ) { call in
      let store = try call.store
      let socket = try AgentAddress(of: store).sshSocket
      do {
        if Pinentry.hasDisplay(), try DiskFiles().exists(store.folder) {
          try RelayProcess.start(for: store.folder)
        }
      } catch {
        Console.warn(Message("ssh will get no dialog while the vault is locked.", because: error))
      }
      if call[.json] { return try call.output.json(["sshSocket": "\(socket)"]) }
      let quoted = socket.bytes.flatMap { $0 == UInt8(ascii: "'") ? Array(#"'\''"#.utf8) : [$0] }
      try call.output.write(Array("export SSH_AUTH_SOCK='".utf8) + quoted + "'\n".utf8)
    }
  }
}
