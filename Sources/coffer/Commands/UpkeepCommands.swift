import CofferAgent
import CofferCommandLine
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
      let hasPassword = try source.map { try ArchiveReader.hasPassword(at: $0, for: call.store) }
      let password = hasPassword == true ? try call.archivePassword() : nil
      let (before, after) = try call.openVault().showing("Verifying") { vault in
        call[repair]
          ? try vault.repair(acceptingLoss: call[force], from: source, password: password)
          : try { ($0, $0) }(vault.verify())
      }
      let repaired = before.faults.filter { fault in
        !after.faults.contains { $0.file == fault.file }
      }
      if call[.json] {
        try call.output.json(after.json(repaired: repaired))
      } else {
        try call.output.print(after, repaired: repaired)
      }
      try call.output.flush()
      guard after.isSound else { throw CofferError(.damaged, after.advice) }
    }
  }

  static var compact: Command {
    Command(
      "compact", "Give back the space of purged files",
      details:
        "The trash and the history of each item are kept; 'coffer trash empty' and 'coffer rm --purge' erase those."
    ) { call in
      let freed = try call.openVault().showing("Compacting") { try $0.compact() }
      try call.report(
        freed == 0 ? "There is no space to give back." : "Freed \(Human.size(freed)).",
        json: ["freed": .int(freed)])
    }
  }
}

extension Verification {
  fileprivate var advice: String {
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
        ? "put the originals again with --force. A damaged earlier version goes only with its item: extract that, purge it, and put it again."
        : "give that part up with 'coffer verify --repair --force'.")
  }

  fileprivate func json(repaired: [Fault]) -> JSON {
    [
      "ok": .bool(isSound), "items": .int(items), "bytes": .int(bytes),
      "catalogWhole": .bool(isCatalogWhole),
      "damaged": .array(losses.map { $0.item.json(adding: [("part", .string($0.part))]) }),
      "files": .array(
        faults.map {
          [
            "file": .string($0.file), "problem": .string($0.description),
            "repairable": .bool($0.isRepairable),
          ]
        }),
      "repaired": JSON(strings: repaired.map(\.file)),
    ]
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
