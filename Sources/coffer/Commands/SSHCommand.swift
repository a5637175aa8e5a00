import CofferAgent
import CofferCommandLine
import CofferFront
import CofferKit
import CofferSystem

extension Command {
  static var sshAgent: Command {
    Command(
      "ssh-agent", "Print the setting that has ssh use the vault's keys",
      details:
        "While the vault is unlocked, its SSH items sign without ever leaving the agent. The socket's path stays the same, so it can be given to IdentityAgent too.",
      examples: [
        "coffer add Keys/laptop --type ssh < ~/.ssh/id_ed25519", "eval \"$(coffer ssh-agent)\"",
      ]
    ) { call in
      let socket = try AgentAddress(of: call.store).sshSocket
      if call[.json] { return try call.output.json(["sshSocket": "\(socket)"]) }
      let quoted = socket.bytes.flatMap { $0 == UInt8(ascii: "'") ? Array(#"'\''"#.utf8) : [$0] }
      try call.output.write(Array("export SSH_AUTH_SOCK='".utf8) + quoted + "'\n".utf8)
    }
  }
}
