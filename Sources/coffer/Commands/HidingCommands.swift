import CofferAgent
import CofferCommandLine
import CofferFront
import CofferKit
import CofferSystem

extension Command {
  static var vault: Command {
    Command(
      "vault", "Keep more than one vault in the store",
      subcommands: [vaultNew, vaultMove, discreet, vaultDestroy, forgetDevices])
  }

  private static var vaultNew: Command {
    Command(
      "new", "Make another vault, which only its password reveals",
      details: """
        The password alone chooses which vault opens. No other vault's password is needed. The new \
        vault is discreet: it lies in the store's room, and passes for filler there.
        """,
      options: [.newPasswordFile]
    ) { call in
      let store = try call.store
      let keyedHeaders = try store.keyedHeaders(secretKey: call.givenSecretKey())
      let room = try store.addVault(password: call.newPassword(), at: keyedHeaders).room()
      try call.report(
        "Created a vault. Its password opens it, with the store's Secret Key.",
        json: ["created": true])
      Console.say(
        """
        Run 'coffer unlock' with that password first: until then, commands use any vault that is open.
        The room hides its logins, and up to \(Human.size(room.allowance)) of files. For more, run 'coffer room SIZE'.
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
      let place = try vault.perform(GetStanding()) == .ordinary ? "" : " of the store's room"
      let freed = try Flows(for: call.store).destroy(vault, freeingBlocks: call[free])
      let space =
        call[free]
        ? "Freed \(Human.size(freed))\(place)." : "Its blocks stay in the store as cover."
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
