import CofferCommandLine
import CofferFront
import CofferKit
import CofferSystem

extension Command {
  static var autoBackup: Command {
    let folder = Argument.optional("FOLDER", "Where the archives go", values: .folder)
    let every = Option.value("every", "TIME", "How long from one archive to the next (at first 1d)")
    let keep = Option.value("keep", "N", "How many archives to keep (at first 7)")
    return Command(
      "auto", "Have the agent back up into a folder",
      details: """
        The first archive is written at once, and the next ones when they are due and the vault is \
        unlocked. Each is read back, and only then is the oldest that this vault and device wrote \
        deleted. A disk that is unplugged is waited for. With no FOLDER, it says how things stand.
        """,
      arguments: [folder], options: [every, keep], subcommands: [autoBackupOff],
      examples: [
        "coffer backup auto /media/usb/backups --every 12h --keep 14", "coffer backup auto",
      ]
    ) { call in
      let seconds = try call.seconds(every)
      let count = try call.number(keep, in: StartAutoBackup.keepRange)
      guard let named = call[folder] else {
        guard seconds == nil, count == nil else { throw call.misuse("Name the folder too.") }
        return try call.showAutoBackup(call.openVault(withFolders: false).perform(GetCopies()))
      }
      let vault = try call.openVault(withFolders: false)
      let request = StartAutoBackup(in: FilePath(bytes: named), every: seconds, keep: count)
      let written = try vault.showing("Backing up") { try $0.perform(request) }
      let copies = try vault.perform(GetCopies())
      try call.report(
        "Wrote \(written.path) (\(Human.size(written.size))), and read it back.\n"
          + copies.scheduleSentence + "\n" + Backup.openingSentence,
        json: .object(
          [("file", .string(written.file)), ("size", .int(written.size))]
            + copies.json(\.forCommand)))
      for concern in copies.concerns { Console.warn(concern.message) }
    }
  }

  private static var autoBackupOff: Command {
    Command("off", "Stop backing up automatically", details: "The archives stay.") { call in
      let wasOn = try call.openVault(withFolders: false).perform(StopAutoBackup())
      try call.report(
        wasOn ? "Automatic backups are off. The archives stay." : "Automatic backups were off.",
        json: ["stopped": .bool(wasOn)])
    }
  }
}

extension Call {
  fileprivate func showAutoBackup(_ copies: Copies) throws {
    if self[.json] { return try output.json(.object(copies.json(\.forCommand))) }
    try output.line(copies.scheduleSentence)
    if let schedule = copies.schedule {
      try output.line("Next backup: \(schedule.next?.instant.local ?? "due now")")
    }
    try output.print(copies)
  }
}

extension Copies {
  fileprivate var scheduleSentence: String {
    guard let schedule else { return "Automatic backups are off." }
    let span = Human.span(schedule.seconds).split(separator: " ")
    let every = (span.count == 2 && span[0] == "1" ? span.suffix(1) : span[...]).joined(
      separator: " ")
    return
      "A backup goes to \(schedule.path) every \(every) while the vault is unlocked, keeping \(Human.count(schedule.keep, "archive"))."
  }
}

extension Backup {
  static let openingSentence =
    "It opens with the vault's password and the 12 words, or with a recovery phrase that the vault has now."
}

extension Output {
  /// When the last sync and backup were, and what is amiss.
  func print(_ copies: Copies) throws {
    let never = copies.remotes.isEmpty ? "never (there is no remote)" : "never"
    try line("Last sync: \(copies.lastSync?.instant.local ?? never)")
    try line(
      "Last backup: \(copies.lastBackup?.instant.local ?? "never")"
        + (copies.lastBackupPath.map { ", to \($0)" } ?? ""))
    for remark in copies.remarks { try line(remark.forCommand.utf8.printable) }
    for concern in copies.concerns {
      try line(style.yellow(concern.message.forCommand.utf8.printable))
    }
  }
}
