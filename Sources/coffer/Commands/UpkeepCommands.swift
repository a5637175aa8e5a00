import CofferAgent
import CofferCommandLine
import CofferFront
import CofferKit
import CofferSync
import CofferSystem

extension Command {
  static var verify: Command {
    let repair = Option.flag("repair", "Write new copies of whatever is damaged and still readable")
    let force = Option.force("With --repair, give up parts of the catalog that have no sound copy")
    let from = Option.value(
      "from", "FILE", "With --repair, get blocks from this archive or copy of the store",
      values: .file)
    return Command(
      "verify", "Read everything, and name what is damaged",
      details: """
        It exits with 7 if anything is damaged. With --repair, it gets what has no sound copy here \
        back from the vault's remotes, or from what --from names.
        """,
      aliases: ["check"], options: [repair, from, .filePasswordFile, force]
    ) { call in
      for option in [force, from] as [Option] where call.has(option) && !call[repair] {
        throw call.misuse("'\(option.long)' goes with '--repair'.")
      }
      let source = call[from].map(FilePath.init(bytes:))
      let hasPassword = try source.map { try ArchiveReader.hasPassword(at: $0, in: DiskFiles()) }
      let password = hasPassword == true ? try call.archivePassword() : nil
      let report = try call.openVault().showing("Verifying") { vault in
        try call[repair]
          ? vault.perform(Repair(acceptingLoss: call[force], from: source, password: password))
          : Repair.Report(vault.perform(Verify()))
      }
      let after = report.after
      if call[.json] {
        try call.output.json(report.json)
      } else {
        try call.output.print(after, repaired: report.repaired)
      }
      try call.output.flush()
      guard after.isSound else { throw CofferError(.damaged, after.advice) }
    }
  }

  static var compact: Command {
    Command(
      "compact", "Give back all unused space at once",
      details:
        "That of purged files comes back by itself, in steps; that of interrupted work only this way. The trash and the history of each item are kept; 'coffer trash empty' and 'coffer history --forget' erase those."
    ) { call in
      let vault = try call.openVault()
      let freed = try vault.showing("Compacting") { try $0.perform(Compact()) }
      let place = try vault.perform(GetStanding()) == .ordinary ? "" : " of the store's room"
      try call.report(
        freed == 0 ? "There is no space to give back." : "Freed \(Human.size(freed))\(place).",
        json: ["freed": .int(freed)])
    }
  }
}

extension Verification {
  fileprivate var advice: String {
    if isOnlyOlder {
      return "The store is sound, but it is an older copy and lacks later changes. "
        + "Sync or restore to get them back, and accept it with 'coffer verify --repair'."
    }
    if losses.isEmpty && isCatalogWhole {
      return "The store is damaged, but no item is lost. "
        + (faults.contains(where: \.isRepairable)
          ? "Run 'coffer verify --repair'." : "See to the files above.")
    }
    let items = Set(losses.map(\.item.id)).count
    return
      (isCatalogWhole
      ? "\(Human.count(items, "item")) cannot be read whole."
      : "Part of the catalog cannot be read.")
      + " 'coffer verify --repair' gets blocks back from a remote, or with --from, from a backup. Or else "
      + (isCatalogWhole
        ? "put the originals again with --force. A damaged earlier version goes with 'coffer history --forget'."
        : "give that part up with 'coffer verify --repair --force'.")
  }
}

extension Output {
  fileprivate func print(_ found: Verification, repaired: [Verification.Fault]) throws {
    for fault in repaired { try line("Repaired: \(fault.file)") }
    for fault in found.faults { try line("\(fault.file) \(fault.description)") }
    for loss in found.losses {
      let place = loss.item.trashed == nil ? "" : ", in the trash"
      try line("\(style.red("Damaged:")) \(loss.item.path) (\(loss.part.utf8.printable)\(place))")
    }
    if found.isSound {
      try line(
        "All is sound: \(Human.count(found.items, "item")), \(Human.size(found.bytes)) of files.")
    }
  }
}
