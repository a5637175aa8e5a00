import CofferAgent
import CofferCommandLine
import CofferDevice
import CofferFront
import CofferKit
import CofferSystem

extension Command {
  static var status: Command {
    Command(
      "status", "Say whether the vault is unlocked", details: "Asking does not count as using it."
    ) { call in
      let store = try call.store
      let address = try AgentAddress(of: store)
      guard let agent = try AgentClient(at: address, monitor: store.monitor)?.status else {
        try store.requireExisting()
        if call[.json] {
          return try call.output.json(["store": "\(store.folder)", "unlocked": false])
        }
        return try call.output.line("Locked: \(store.folder)")
      }
      if call[.json] {
        return try call.output.json([
          "store": "\(store.folder)", "unlocked": true, "idleSeconds": .int(agent.idleSeconds),
          "secondsLeft": .int(agent.secondsLeft), "locksWithScreen": .bool(agent.watchesSession),
          "pid": .int(agent.process), "sshSocket": "\(address.sshSocket)",
        ])
      }
      try call.output.line("Unlocked: \(store.folder)")
      try call.output.line(
        "It locks in \(Human.span(agent.secondsLeft)) if it is not used"
          + (agent.watchesSession
            ? ", and when the screen locks or the machine sleeps."
            : ". logind is out of reach, so a screen lock or a suspend goes unnoticed."))
    }
  }
}
