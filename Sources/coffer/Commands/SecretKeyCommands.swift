import CofferAgent
import CofferCommandLine
import CofferCrypto
import CofferExchange
import CofferFront
import CofferKit
import CofferSystem

extension Command {
  static var secretKey: Command {
    let sheet = Option.value(
      "sheet", "FILE", "Write an emergency sheet to print, as a PDF", values: .file)
    let force = Option.force("Overwrite FILE")
    return Command(
      "secret-key", "Show the Secret Key's 12 words", options: [sheet, force] + Option.quickUnlock,
      subcommands: [secretKeyRestore, secretKeyReplace],
      examples: ["coffer secret-key --sheet emergency.pdf"]
    ) { call in
      let file = try call[sheet].map { try OutputFile(FilePath(bytes: $0), replacing: call[force]) }
      let (words, copies) = try call.revealing {
        (try $0.perform(GetSecretKey()), try $0.perform(GetCopies()))
      }
      guard let file else { return try call.print(words: words) }
      let page = try EmergencySheet(
        words: words, store: call.store.folder.absolute(), copies: copies,
        made: SystemClock().now)
      try file.draft.write(page.document[...])
      try file.publish()
      try call.report(
        "Wrote \(file.draft.path). Print it, then delete the file.",
        json: ["sheet": "\(file.draft.path)"])
    }
  }

  private static var secretKeyReplace: Command {
    Command(
      "replace", "Give the store 12 new words",
      details: """
        It replaces this vault's key too, and sends the change to its remotes. Each other device asks for \
        the new words when it syncs. Any other vault in the store opens with them from now on, and with \
        the former words until it is next opened. Archives need the words with which they were made.
        """,
      options: Option.phraseDecisions
    ) { call in
      let (vault, password) = try call.unlockKeepingPassword()
      let new = SecretKey()
      // They are shown first, so that the old words never give way to ones that nobody has seen.
      Console.say("These are the new words:")
      try call.print(words: new.words)
      do {
        if Console.canAsk { try Console.confirm("Have you written them down?", call) }
        try call.changeKey(of: vault) {
          ReplaceSecretKey(with: new, password: password, phrases: $0)
        }
        .warnings.forEach(Console.warn)
      } catch let error as CofferError where !error.mayBeSaved {
        throw error.adding("The store keeps the words that it had, so do not use the ones above.")
      }
      Console.say(
        "The store has the new words, and is locked. Keep the former ones for as long as you keep archives or copies that were made with them."
      )
      if call.has(.wordsFile) {
        Console.say("If this device remembers the former ones, run 'coffer secret-key restore'.")
      }
    }
  }

  private static var secretKeyRestore: Command {
    Command(
      "restore", "Give this device the Secret Key of a store that was copied to it",
      details: "The words come from --words-file or a prompt.",
      examples: ["coffer secret-key restore --store /media/usb/vault"]
    ) { call in
      let store = try call.store
      try store.requireExisting()
      try store.remember(call.words(count: 12, SecretKey.init(words:)))
      try call.report(
        store.securityKeys().isEmpty
          ? "This device has the Secret Key now. The password opens the vault."
          : "Those are the store's words. The password opens the vault with a security key.",
        json: ["restored": true])
    }
  }
}
