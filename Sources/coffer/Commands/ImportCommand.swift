import CofferAgent
import CofferCommandLine
import CofferCrypto
import CofferExchange
import CofferFront
import CofferKit
import CofferSystem

extension Command {
  static var `import`: Command {
    let files = Argument.list(
      "FILE", "Exports, or - for standard input", values: .file, mayBeEmpty: true)
    let format = Option.value(
      "format", "FORMAT", "The format, where its content does not tell",
      values: .choices(ImportFormat.all.map(\.name).sorted()))
    let to = Option.value("to", "FOLDER", "The folder in the vault; the top by default")
    let map = Option.list(
      "map", "FIELD=COLUMN", "Fill FIELD from the CSV column of that heading or number")
    let encoding = Option.value(
      "encoding", "NAME", "The encoding of text that is not UTF-8, such as windows-1252")
    let dryRun = Option.flag("dry-run", "Say what would happen, and change nothing")
    let undo = Option.flag("undo", "Move what the latest import added to the trash")
    return Command(
      "import", "Bring in the export of a password manager, an authenticator or Google Photos",
      details: """
        The format is told from the content, and nothing reaches a disk unencrypted. Each record \
        is counted as imported, duplicate or failed. What the vault has already is left out, so an \
        import can be made again. If some records fail, the rest are imported and it exits with 8.

        --undo leaves what you have changed since, and names it.

        The ZIP archives or the folder of a Google Takeout bring its pictures, with their dates, \
        captions, places and albums. --undo does not take those back.
        """,
      arguments: [files],
      options: [format, to, .filePasswordFile, .keyFile, map, encoding, dryRun, undo],
      examples: [
        "coffer import Passwords.kdbx --key-file Passwords.keyx",
        "coffer import bitwarden_export.json --dry-run",
        "coffer import takeout-*.zip --to Photos",
        "coffer import list.csv --map title=Service --map password=3",
      ]
    ) { call in
      if call[undo] {
        guard call[files].isEmpty,
          ![format, to, Option.keyFile, map, encoding].contains(where: call.has)
        else {
          throw call.misuse("'--undo' takes no file, and no option but '--dry-run'.")
        }
        return try call.undoImport(dryRun: call[dryRun])
      }
      guard !call[files].isEmpty else { throw call.misuse("'coffer import' needs FILE.") }
      let paths = call[files].map(FilePath.init(bytes:))
      if call[format] == nil, try call.isTakeout(paths) {
        let folder = ItemPath(parsing: call[to] ?? [])
        return try call.importTakeout(paths, into: folder, isDryRun: call[dryRun])
      }
      var options = Importer.Options()
      options.format = ImportFormat.all.first { Array($0.name.utf8) == call[format] }
      options.folder = ItemPath(parsing: call[to] ?? [])
      options.keyFile = try call.keyFile
      options.encoding = call[encoding]?.printable
      options.columns = try call[map].map { pair in
        let parts = try call.text(pair, "'--map'").split(separator: "=", maxSplits: 1)
        guard parts.count == 2 else { throw call.misuse("'--map' takes FIELD=COLUMN.") }
        return (String(parts[0]), String(parts[1]))
      }
      options.password = try call.filePasswords()
      options.stop = Console.stop
      let importer = Importer(options)
      for path in paths {
        try importer.read("\(path)") { try ImportFile(at: path, until: Console.stop) }
      }
      let report =
        try importer.items.isEmpty || call[dryRun]
        ? importer.finish(dryRun: call[dryRun]) { try call.openVault() }
        : call.mindingRoom(of: call.openVaultToFill()) { vault in try importer.finish { vault } }
      try call.report(report, isDryRun: call[dryRun])
    }
  }
}

extension Call {
  fileprivate func undoImport(dryRun: Bool) throws {
    let vault = try openVault()
    if !dryRun, Descriptor.standardInput.isTerminal,
      case let count = try vault.perform(UndoImport(dryRun: true)).removed, count > 0
    {
      try Console.confirm(
        "Move the \(Human.count(count, "item")) of the latest import to the trash?", self)
    }
    let done = try vault.perform(UndoImport(dryRun: dryRun))
    for item in done.going where !self[.json] { try output.line(item.label) }
    try output.flush()
    for item in done.changed { Console.say("\(item.path) has been changed since, and stays.") }
    try report(
      "\(dryRun ? "Would move" : "Moved") \(Human.count(done.removed, "item")) to the trash, for 30 days.",
      json: ["removed": .int(done.removed), "kept": .array(done.changed.map(\.json))])
  }

  /// The password that is given, once for each file, or else three tries at the terminal.
  fileprivate func filePasswords() throws -> (String, Int) throws -> SecretBytes? {
    let given = try self[.filePasswordFile].map { try SecretInput.read(file: $0, "A password") }
    return { file, tries in
      if let given { return tries == 0 ? given : nil }
      guard tries < 3, let terminal = Terminal.current else { return nil }
      if tries > 0 { Console.say("Wrong password.") }
      return try SecretInput.ask("Password of \(file)", at: terminal)
    }
  }

  fileprivate func report(_ account: ImportReport, isDryRun: Bool) throws {
    for (place, message) in account.warnings { Console.warn(message.introduced(by: "\(place):")) }
    let hasRecords =
      account.imported + account.duplicates > 0
      || account.failures.contains { $0.place.record != nil }
    var sentence =
      "\(isDryRun ? "Would import" : "Imported") \(Human.count(account.imported, "item"))"
    if account.trashed > 0 {
      sentence += ", \(Human.number(account.trashed)) of them into the trash"
    }
    if account.duplicates > 0 {
      sentence += "; \(Human.count(account.duplicates, "duplicate")) left out"
    }
    if !account.failures.isEmpty { sentence += "; \(Human.number(account.failures.count)) failed" }
    if self[.json] || hasRecords || account.failures.isEmpty {
      let way =
        account.imported > 0 && !isDryRun && isAtTerminal
        ? " 'coffer import --undo' takes that back." : ""
      try report(sentence + "." + way, json: account.json(\.forCommand))
    }
    try output.flush()
    // A locked folder stops every record, and is named once.
    if account.imported + account.duplicates == 0, let error = account.failures.first?.error,
      case .folderLocked = error.reason,
      account.failures.allSatisfy({ $0.error.reason == error.reason })
    {
      throw error
    }
    try ExitCode.check(
      account.failures.map { $0.error.introduced(by: "\($0.place):") },
      someDone: hasRecords)
  }
}
