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
        as you would keep cash. They are shown once. It syncs, so that they open the remotes too.
        """,
      options: [force], subcommands: [recoveryUse, recoveryList, recoveryRevoke]
    ) { call in
      let (vault, password) = try call.unlockKeepingPassword()
      guard try !vault.perform(ListRecoveryPhrases()).isEmpty else {
        return try call.makePhrase(for: vault) { AddRecoveryPhrase($0) }
      }
      guard call[force] else {
        throw CofferError(
          .conflict,
          "The vault has a recovery phrase already. Replace it with --force, or run 'coffer recovery revoke'."
        )
      }
      try call.makePhrase(for: vault) { RevokeRecoveryPhrases(password: password, replacement: $0) }
      try call.tellOfSamePassword(in: vault)
    }
  }

  private static var recoveryList: Command {
    Command("list", "Say where and when each phrase that works was made", aliases: ["ls"]) { call in
      let phrases = try call.openVault(withFolders: false).perform(ListRecoveryPhrases())
      if call[.json] { return try call.output.jsonArray(phrases, \.json) }
      if phrases.isEmpty {
        Console.say("The vault has no recovery phrase. 'coffer recovery' makes one.")
      }
      try call.output.table(
        phrases.map { [$0.origin, $0.isConfirmed ? "" : "not confirmed on this device"] })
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
      let password = try call.newPassword()
      try call.report(
        call.changeKey(of: vault) { _ in ChangePassword(to: password) },
        of: "The password is set. 'coffer secret-key' shows the store's 12 words.",
        json: [("changed", true)])
    }
  }

  private static var recoveryRevoke: Command {
    Command(
      "revoke", "Stop the phrase from opening the vault",
      details: """
        It replaces the vault's key, and so ends PIN and fingerprint unlock. A copy of the store made \
        earlier still opens with the phrase, and that opens nothing that is written from now on.
        """, aliases: ["remove"]
    ) { call in
      let (vault, password) = try call.unlockKeepingPassword()
      // Another device may have made one of which this has not heard.
      let had = try !vault.perform(ListRecoveryPhrases()).isEmpty
      guard try had || !vault.remotes().isEmpty else {
        return try call.report("The vault has no recovery phrase.", json: ["revoked": false])
      }
      try call.report(
        call.changeKey(of: vault) { _ in RevokeRecoveryPhrases(password: password) },
        of: "No recovery phrase opens the vault now.", json: [("revoked", .bool(had))])
      try call.tellOfSamePassword(in: vault)
    }
  }
}

extension Call {
  fileprivate func tellOfSamePassword(in vault: Vault) throws {
    guard try !vault.remotes().isEmpty else { return }
    Console.say(
      "The vault has a new key, so each other device asks for the password once more when it syncs."
    )
  }

  /// Words from a file, or else from the terminal until they are valid.
  func words<Phrase>(
    count: Int, from option: OptionOf<[UInt8]?> = .wordsFile,
    _ parse: (SecretBytes) throws -> Phrase
  ) throws
    -> Phrase
  {
    if let file = self[option] { return try parse(SecretInput.read(file: file, "The words")) }
    guard let terminal = Terminal.current else {
      throw CofferError(
        .locked, "There is no terminal to ask for the words. Give them with \(option.long).")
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
