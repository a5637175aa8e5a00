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
      "secret-key", "Show the Secret Key's 12 words", options: [sheet, force],
      subcommands: [secretKeyRestore],
      examples: ["coffer secret-key --sheet emergency.pdf"]
    ) { call in
      let file = try call[sheet].map { try OutputFile(FilePath(bytes: $0), replacing: call[force]) }
      let words = try call.openVault().perform(GetSecretKey())
      guard let file else { return try call.print(words: words) }
      try file.draft.write(
        emergencySheet(words: words, store: call.store.folder.absolute(), made: SystemClock().now)[
          ...])
      try file.publish()
      try call.report(
        "Wrote \(file.draft.path). Print it, then delete the file.",
        json: ["sheet": "\(file.draft.path)"])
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
        "This device has the Secret Key now. The password opens the vault.",
        json: ["restored": true])
    }
  }
}
