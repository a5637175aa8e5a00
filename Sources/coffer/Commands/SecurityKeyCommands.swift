import CofferCommandLine
import CofferDevice
import CofferFront
import CofferKit
import CofferSystem

extension Command {
  static var securityKey: Command {
    Command(
      "security-key", "Keep the Secret Key behind a FIDO2 security key",
      details: """
        On this device the password then opens the store only with a touch of one of its keys, or \
        with the 12 words (--words-file). It holds for every vault of the store.
        """,
      subcommands: [
        securityKeyAdd,
        Command("list", "List the security keys", aliases: ["ls"], action: listSecurityKeys),
        securityKeyRemove,
      ],
      examples: ["coffer security-key add Blue"], action: listSecurityKeys)
  }

  private static var securityKeyAdd: Command {
    let name = Argument.optional("NAME", "What to call it")
    let noPIN = Option.flag("no-pin", "Take a touch alone, even if the key has a PIN")
    let pinFile = Option.value(
      "new-key-pin-file", "FILE", "Read the new security key's PIN from FILE", values: .file)
    return Command(
      "add", "Add the security key that is plugged in",
      details: """
        The first takes the Secret Key out of the keystore, so it asks for the 12 words, to be sure \
        that you have them. It also ends PIN and fingerprint unlock, which can be set up again.
        """,
      arguments: [name], options: [noPIN, pinFile]
    ) { call in
      let store = try call.store
      let added = try store.securityKeys()
      let name = try AddSecurityKey.name(
        call[name].map { try call.text($0, "The name") }, besides: added)
      let words = try added.isEmpty ? call.wordsFromPaper(for: store) : nil
      let hadQuickUnlock = try added.isEmpty && !store.quickUnlocks().isEmpty
      let vault = try call.unlockWithPassword(secretKey: words)
      let request = AddSecurityKey(
        named: name, withPIN: !call[noPIN], words: words,
        // With no key yet, there is no other whose PIN could be meant.
        pin: call.securityKeyPIN(
          from: added.isEmpty && call.has(.keyPINFile) ? .keyPINFile : pinFile))
      let key = try call.waitingForNewKey(besides: added) { try vault.perform(request) }

      let needs = key.credential.usesPIN ? "its PIN and a touch" : "a touch"
      try call.report("Added '\(key.name)', which takes \(needs).", json: key.json)
      if hadQuickUnlock {
        Console.warn("PIN and fingerprint unlock have ended. Set up again, they take a touch too.")
      }
      if added.isEmpty {
        Console.say(
          """
          The Secret Key has left the keystore. Backups of this device, the disk's free space and a
          keyring's recycle bin may still have it: 'coffer secret-key replace' makes a new one.
          """)
      }
    }
  }

  private static var securityKeyRemove: Command {
    let name = Argument.optional("NAME", "Which one, if there are several")
    return Command(
      "remove", "Stop a security key from opening the store",
      details: """
        If it is lost, use another, or give the 12 words with --words-file. Removing the last puts \
        the Secret Key back in the keystore.
        """,
      aliases: ["rm"], arguments: [name]
    ) { call in
      let keys = try call.store.securityKeys()
      guard let first = keys.first else { throw CofferError(.notFound, noSecurityKey) }
      guard call[name] != nil || keys.count == 1 else {
        throw CofferError(
          .conflict, "There are several security keys. Name one.", remedy: .listSecurityKeys)
      }
      let name = try call[name].map { try call.text($0, "The name") } ?? first.name
      try RemoveSecurityKey.require(name, among: keys)
      if keys.count == 1 {
        try Console.confirm(
          "Without its last security key, the password alone opens the store on this device. Remove '\(name)'?",
          call)
      }
      try call.unlockWithPassword().perform(RemoveSecurityKey(named: name))
      try call.report(
        "Removed '\(name)'." + (keys.count == 1 ? " The Secret Key is in the keystore again." : ""),
        json: ["removed": .string(name), "left": .int(keys.count - 1)])
    }
  }

  @Sendable private static func listSecurityKeys(_ call: Call) throws {
    let keys = try call.store.securityKeys()
    if call[.json] { return try call.output.jsonArray(keys, \.json) }
    if keys.isEmpty { Console.say(noSecurityKey) }
    try call.output.table(
      keys.map {
        [
          $0.name.utf8.printable, $0.credential.usesPIN ? "PIN and touch" : "touch",
          "added \($0.added.local)",
        ]
      })
  }

  private static var noSecurityKey: String {
    "The store has no security key on this device. Add one with 'coffer security-key add'."
  }
}

extension Call {
  /// The store's 12 words, checked.
  fileprivate func wordsFromPaper(for store: Store) throws -> SecretKey {
    if !has(.wordsFile) {
      Console.say(
        """
        If the security key is lost, only the 12 words open the store on this device. Show that you
        have them. If you do not, write down what 'coffer secret-key' prints first.
        """)
    }
    let words = try words(count: 12, SecretKey.init(words:))
    _ = try store.keyedHeaders(secretKey: words)
    return words
  }

  /// At a terminal, lets the person swap the key that has just unlocked for the one to add.
  fileprivate func waitingForNewKey(besides added: [SecurityKey], _ add: () throws -> SecurityKey)
    throws -> SecurityKey
  {
    let absences = ([.noKey] + added.map { SecurityKeyError.addedAlready(name: $0.name) })
      .map(\.classified.message)
    while true {
      do { return try add() } catch let error as CofferError where absences.contains(error.message)
      {
        guard let terminal = Terminal.current else { throw error }
        _ = try terminal.ask(
          "Plug in the security key to add, and press Enter. ", until: Console.stop)
      }
    }
  }
}
