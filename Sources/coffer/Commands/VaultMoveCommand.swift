import CofferCommandLine
import CofferFront
import CofferKit
import CofferSystem

extension Command {
  static var vaultMove: Command {
    let paths = Argument.list("PATH", "What to move")
    let otherPassword = Option.value(
      "other-password-file", "FILE", "Read the other vault's password from FILE", values: .file)
    return Command(
      "move", "Move items and folders into another vault of the store",
      details: """
        It takes both vaults' passwords, and leaves the agent as it is. Each item keeps its path and \
        its history, and is erased here once its copy has been read back. For what is in a locked \
        folder, give '--folder-password-file': it gets the same lock there.
        """,
      arguments: [paths], options: [otherPassword],
      examples: ["coffer vault move Photos/Trip Work/Contract"]
    ) { call in
      let vault = try call.unlockWithPassword(prompt: "Password of the vault that they leave")
      for copy in try vault.lastingCopies() { Console.say(copy.forCommand) }
      try Console.confirm("Move it, and erase it from this vault?", call)
      let store = try call.store
      let keyedHeaders = try store.keyedHeaders(secretKey: call.givenSecretKey())
      let other = try call.retrying(unless: call.has(otherPassword)) {
        let typed = try call.secret(from: otherPassword, prompt: "Password of the other vault")
        return try store.unlock(with: Password(typed), at: keyedHeaders)
      }
      let targets = call[paths].map(ItemPath.init(parsing:))
      let folderPassword = try call[.folderPasswordFile].map {
        Password(try SecretInput.read(file: $0, "A password"))
      }
      let outcome = try call.mindingRoom(of: call.consenting(to: other)) { consenting in
        try vault.showing("Moving") {
          try $0.move(targets, into: consenting as? Vault ?? other, folderPassword: folderPassword)
        }
      }
      let numbered =
        outcome.renamed > 0 ? " \(outcome.renamed) got a number, because the name was taken." : ""
      try call.report(
        "Moved \(Human.count(outcome.done, "item")).\(numbered)",
        json: ["moved": .int(outcome.done), "renamed": .int(outcome.renamed)])
    }
  }
}
