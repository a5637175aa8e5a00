import CofferAgent
import CofferCommandLine
import CofferFront
import CofferKit
import CofferSystem

extension Command {
  static var vault: Command {
    Command(
      "vault", "Keep more than one vault in the store",
      subcommands: [vaultNew, vaultDestroy, forgetDevices])
  }

  static var cover: Command {
    let size = Argument.optional("SIZE", "How much filler to add, such as 700M or 2.3G")
    let shuffle = Option.flag(
      "shuffle", "Rewrite every block in random order, to hide which was written when")
    return Command(
      "cover", "Add filler, which hides how much is stored",
      details: """
        It needs no password. Filler cannot be told from a vault, so nothing can remove it later. \
        A shuffle changes no name and no byte, and is safe to interrupt.
        """,
      arguments: [size], options: [shuffle],
      examples: ["coffer cover 700M", "coffer cover --shuffle"]
    ) { call in
      let wanted = try call.size(size)
      guard wanted != nil || call[shuffle] else {
        throw call.misuse("Give a SIZE, such as 700M, or '--shuffle'.")
      }
      let store = try call.store
      let added = try wanted.map { size in try store.showing("Adding") { try $0.addCover(size) } }
      let outcome = call[shuffle] ? try store.showing("Shuffling") { try $0.shuffle() } : nil
      let sentences = [
        added.map { "Added \(Human.size($0)) of cover." },
        outcome.map { "Rewrote \(Human.count($0.done, "block")) in random order." },
      ]
      let failures = outcome?.failures ?? []
      try call.report(
        sentences.compactMap(\.self).joined(separator: " "),
        json: [
          "added": .int(added ?? 0), "shuffled": .int(outcome?.done ?? 0),
          "failed": JSON(strings: failures.map(\.subject)),
        ])
      try call.output.flush()
      try ExitCode.check(failures.map(\.error), someDone: (outcome?.done ?? 0) > 0)
    }
  }

  private static var vaultNew: Command {
    Command(
      "new", "Make another vault, which only its password reveals",
      details: "The password alone chooses which vault opens. No other vault's password is needed.",
      options: [.newPasswordFile]
    ) { call in
      let store = try call.store
      let keyedHeaders = try store.keyedHeaders(secretKey: call.givenSecretKey())
      _ = try store.addVault(password: call.newPassword(), at: keyedHeaders)
      try call.report(
        "Created a vault. Its password opens it, with the store's Secret Key.",
        json: ["created": true])
      Console.say(
        """
        Run 'coffer unlock' with that password first: until then, commands use any vault that is open.
        To keep it hidden, run 'coffer cover --shuffle' after you have used it.
        """)
    }
  }

  private static var vaultDestroy: Command {
    let free = Option.flag("free", "Give back its space, in place of leaving it as cover")
    return Command(
      "destroy", "Destroy a vault and all that is in it, for good",
      details: """
        The password chooses the vault, and is asked for even when one is unlocked. It ends PIN and \
        fingerprint unlock. Remotes, archives and copies of the store remain, and still open.
        """,
      options: [free]
    ) { call in
      let vault = try call.unlockWithPassword(prompt: "Password of the vault to destroy")
      // A vault has no name, so this count is the only sign that it is the one that was meant.
      let items = try vault.perform(ListItems(in: .top, recursively: true))
      let locked = items.count(where: \.isLocked)
      let contents =
        Human.count(items.count { $0.type != .folder }, "item")
        + (locked > 0 ? " and \(Human.count(locked, "locked folder"))" : "")
      try Console.confirm("Destroy this vault with its \(contents) for good?", call)
      let freed = try Flows(for: call.store).destroy(vault, freeingBlocks: call[free])
      let space =
        call[free] ? "Freed \(Human.size(freed))." : "Its blocks stay in the store as cover."
      try call.report(
        "The vault is destroyed. \(space)", json: ["destroyed": true, "freed": .int(freed)])
      Console.say(
        """
        Its remotes and archives, and copies of the store, remain and still open.
        PIN and fingerprint unlock are off for this store.
        """)
    }
  }

  private static var forgetDevices: Command {
    Command(
      "forget-devices", "Stop warning of other devices' device-only and fading items",
      details: """
        It is for a store that has outlived a device. Nothing is deleted: the same command on that \
        device shows its items again.
        """
    ) { call in
      let count = try call.unlockWithPassword().perform(ForgetOtherDevices())
      try call.report(
        count == 0
          ? "No other device keeps items in this vault."
          : "Forgot \(Human.count(count, "other device")).", json: ["forgotten": .int(count)])
    }
  }
}

extension Call {
  /// Asks a person who is making a store how much cover it should have. Scripts get none.
  func askForCover() throws -> Int {
    guard !self[.yes], let terminal = Terminal.current else { return 0 }
    Console.say("Cover is filler that hides how much you store. It takes up space for good.")
    while true {
      let answer = try terminal.ask("Cover, such as 700M (Enter for none): ", until: Console.stop)
        .filter { $0 != UInt8(ascii: " ") }
      do { return answer.isEmpty ? 0 : try Quantity.size(answer, for: "cover") } catch {
        Console.report(error)
      }
    }
  }
}
