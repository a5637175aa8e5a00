import CofferAgent
import CofferCommandLine
import CofferCrypto
import CofferExchange
import CofferFront
import CofferKit
import CofferSystem

extension Command {
  static var recovery: Command {
    let force = Option.force("Replace the phrase that the vault has, revoking it")
    return Command(
      "recovery", "Make a phrase that opens the vault if the password is lost",
      details: """
        The 24 words open this vault on any device, with no password and no Secret Key, so keep them \
        as you would keep cash. They are shown once.
        """,
      options: [force], subcommands: [recoveryUse, recoveryRevoke]
    ) { call in
      let vault = try call.unlockWithPassword()
      guard try call[force] || !vault.perform(HasRecoveryPhrase()) else {
        throw CofferError(
          .conflict,
          "The vault has a recovery phrase already. Replace it with --force, or run 'coffer recovery revoke'."
        )
      }
      // It is shown first, so that the old phrase never gives way to one that nobody has seen.
      let phrase = RecoveryPhrase()
      try call.print(words: phrase.words)
      do { try vault.perform(SetRecoveryPhrase(phrase)) } catch {
        throw CofferError(error).adding("Do not rely on the words above.")
      }
      Console.say(
        "Write these words down: they are not shown again, and they alone open the vault.\nUse them with 'coffer recovery use'."
      )
    }
  }

  private static var recoveryUse: Command {
    Command(
      "use", "Open the vault with the phrase, and set a new password",
      details: "The words come from --words-file or a prompt. The phrase keeps working afterwards.",
      aliases: ["restore", "open"], options: [.newPasswordFile]
    ) { call in
      let store = try call.store
      try store.requireExisting()
      let vault = try store.recover(with: call.words(count: 24, RecoveryPhrase.init(words:)))
      try vault.perform(ChangePassword(to: call.newPassword()))
      try call.report(
        "The password is set. 'coffer secret-key' shows the store's 12 words.",
        json: ["changed": true])
    }
  }

  private static var recoveryRevoke: Command {
    Command(
      "revoke", "Stop the phrase from opening the vault",
      details: "Copies of the store made earlier still open with it.", aliases: ["remove"]
    ) { call in
      let vault = try call.unlockWithPassword()
      let had = try vault.perform(HasRecoveryPhrase())
      try vault.perform(SetRecoveryPhrase(nil))
      try call.report(
        had ? "The recovery phrase is revoked." : "The vault has no recovery phrase.",
        json: ["revoked": .bool(had)])
    }
  }
}

extension Call {
  /// Words from `--words-file`, or else from the terminal until they are valid.
  func words<Phrase>(count: Int, _ parse: (SecretBytes) throws -> Phrase) throws
    -> Phrase
  {
    if let file = self[.wordsFile] { return try parse(SecretInput.read(file: file, "The words")) }
    guard let terminal = Terminal.current else {
      throw CofferError(
        .locked, "There is no terminal to ask for the words. Give them with --words-file.")
    }
    while true {
      // They are shown as they are typed: nobody gets so many words right blind.
      let words = try terminal.ask("The \(count) words: ", until: Console.stop)
      do { return try parse(SecretBytes(copying: words)) } catch  where !words.isEmpty {
        Console.report(error)
      }
    }
  }
}
