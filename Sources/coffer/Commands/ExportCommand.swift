import CofferCommandLine
import CofferCrypto
import CofferExchange
import CofferFront
import CofferKit
import CofferSystem

extension Command {
  static var export: Command {
    let format = Option.required(
      "format", "FORMAT", "The format", values: .choices(ExportFormat.all.map(\.name)))
    let file = Option.value(
      "output", short: "o", "FILE", "Write to FILE, not to standard output", values: .file)
    let withoutFiles = Option.flag("without-files", "Leave out the bytes of files and attachments")
    let force = Option.force("Overwrite FILE")
    return Command(
      "export", "Write every item out, for another program",
      details: """
        Only kdbx is encrypted. Only json holds everything: it is an array of every item with every \
        field and its history, the trash included, with files in base64. The other formats say what \
        they leave out. csv keeps every value exact, and spreadsheet keeps formulas from running. It \
        asks for the vault's password even when the vault is unlocked.
        """,
      options: [format, file, .filePasswordFile, withoutFiles, force],
      examples: [
        "coffer export --format json -o vault.json", "coffer export --format kdbx -o vault.kdbx",
      ]
    ) { call in
      guard let format = ExportFormat.all.first(where: { Array($0.name.utf8) == call[format] })
      else {
        throw call.misuse("There is no such format.")
      }
      guard format.isEncrypted || call[.filePasswordFile] == nil else {
        throw call.misuse("\(format.name) is never encrypted. Use kdbx, or 'coffer backup'.")
      }
      let target = try call[file].map(FilePath.init(bytes:)).flatMap {
        $0 == "-" ? nil : try OutputFile($0, replacing: call[force])
      }
      guard target != nil || !format.isEncrypted || !call.output.isTerminal else {
        throw call.misuse("\(format.name) is not text. Name a file with -o.")
      }

      let vault = try call.offeringFolders(of: call.openingFolders(in: call.unlockWithPassword()))
      var options = Exporter.Options()
      options.includesFiles = !call[withoutFiles]
      options.password = format.isEncrypted ? try call.newFilePassword() : nil
      let request = Export(as: format, options)
      let export =
        try target.map { file in
          try vault.showing("Exporting") { try request.write(to: file, from: $0) }
        }
        ?? vault.perform(request, to: call.output.write)
      for notice in export.notices { Console.warn(notice) }
      for omission in export.omissions {
        Console.warn("Left out \(omission.what): \(omission.examples).")
      }
      if let draft = target?.draft {
        let caution = format.isEncrypted ? "" : " It is not encrypted: delete it when you are done."
        try call.report(
          "Wrote \(Human.count(export.count, "item")) to \(draft.path).\(caution)",
          json: export.json)
      }
      try ExitCode.check(export.failures, someDone: true)
    }
  }
}

extension Call {
  /// Asks a person for the password of each folder that is still locked.
  fileprivate func offeringFolders(of vault: Vault) throws -> Vault {
    guard !has(.folderPasswordFile), !self[.yes], Console.canAsk, let terminal = Terminal.current
    else { return vault }
    for folder in try vault.perform(ListFolders()) where folder.isLocked {
      try retrying(unless: false) {
        let typed = try SecretInput.ask(
          "Password of \(folder.path) (Enter to leave it out)", at: terminal)
        if typed.count > 0 { try vault.perform(UnlockFolder(folder.path, with: Password(typed))) }
      }
    }
    return vault
  }

  fileprivate func newFilePassword() throws -> SecretBytes {
    let given = try self[.filePasswordFile].map { try SecretInput.read(file: $0, "A password") }
    return try SecretInput.newSecret(
      "Password for the file", given: given, option: "--file-password-file")
  }
}
