import CofferAgent
import CofferCommandLine
import CofferExchange
import CofferFront
import CofferKit
import CofferSystem

extension Command {
  static var mv: Command {
    let sources = Argument.list("PATH", "What to move", values: Names.itemOrFolder.values)
    let destination = Argument.required(
      "DEST", "The new path, or a folder to move into", values: Names.folder.values)
    let force = Option.force("Move an item that is in the way to the trash")
    return Command(
      "mv", "Rename or move items and folders",
      details: """
        DEST is a folder if it is one already, or ends in a slash. The top is /. What goes into a \
        locked folder is encrypted anew, with its history. An item goes beside those of its title \
        if they have other user names.
        """,
      aliases: ["move", "rename"], arguments: [sources, destination], options: [force, .another],
      examples: ["coffer mv GitHub Work/", "coffer mv Work Job"]
    ) { call in
      try call.refuseAnother(with: force)
      let vault = try call.openVault()
      let items = try vault.perform(
        MoveItems(
          call.choosing(call[sources], in: vault), to: ItemPath(parsing: call[destination]),
          replacing: call[force], another: call[.another]))
      try call.report(
        items.map { "Moved to \($0.label)" }.joined(separator: "\n"),
        json: .array(items.map(\.json)))
    }
  }

  static var rm: Command {
    let paths = Argument.list("PATH", "What to remove", values: Names.itemOrFolder.values)
    let recursive = Option.recursive("Remove folders with all that they hold")
    let purge = Option.flag("purge", "Erase for good, history included; PATH may be in the trash")
    return Command(
      "rm", "Move items to the trash", aliases: ["remove", "delete"], arguments: [paths],
      options: [recursive, purge] + Option.quickUnlock
    ) { call in
      let count = try call.proving { vault in
        // What is erased for good is named in full.
        let targets =
          try call[purge]
          ? call[paths].map(ItemPath.init(parsing:)) : call.choosing(call[paths], in: vault)
        // A script that names what to purge has said all that a question could ask.
        if call[purge] && Descriptor.standardInput.isTerminal {
          try vault.perform(CheckPurge(of: targets, recursively: call[recursive]))
          let what = targets.count == 1 ? "'\(targets[0])'" : "these \(targets.count)"
          try Console.confirm("Erase \(what) for good?", call)
        }
        return try vault.perform(
          RemoveItems(targets, recursively: call[recursive], purging: call[purge]))
      }
      let what = count == 0 ? "the folder" : Human.count(count, "item")
      try call.report(
        call[purge]
          ? "Erased \(what)." : "Moved \(what) to the trash, for 30 days.",
        json: ["removed": .int(count)])
    }
  }

  static var trash: Command {
    let recursive = Option.recursive("List what is inside folders too")
    return Command(
      "trash", "List the trash, which keeps items for 30 days",
      details: """
        It also lists what this device alone keeps: items that another device has purged, made \
        device-only or fading, or locked under a password that has not been given here, and earlier \
        values that it has forgotten.
        """,
      options: [recursive, wholeTrash], subcommands: [trashRestore, trashEmpty]
    ) { call in
      let items = try call.proving(always: call[wholeTrash]) {
        try $0.perform(ListTrash(recursively: call[recursive], apartFromLive: !call[.json]))
      }
      try call.list(items, none: "The trash is empty.")
    }
  }

  private static var wholeTrash: OptionOf<Bool> {
    Option.flag("all", "Ask for the vault's password, to include what is kept of locked folders")
  }

  private static var trashRestore: Command {
    let to = Option.value("to", "PATH", "Bring it back under another path")
    return Command(
      "restore", "Bring an item or a folder back",
      details: """
        For a live folder, or / for the whole vault, it brings back all that this device alone has \
        kept from there.
        """,
      arguments: [.unlistedPath], options: [to],
      examples: ["coffer trash restore Work/GitHub", "coffer trash restore /"]
    ) { call in
      let item = try call.proving {
        try $0.perform(RestoreFromTrash(call.path, to: call[to].map(ItemPath.init(parsing:))))
      }
      try call.report("Restored \(item.label)", json: item.json)
    }
  }

  private static var trashEmpty: Command {
    Command(
      "empty", "Erase all that is in the trash, for good",
      details: "A locked folder there takes the password, the PIN or a finger, even when unlocked.",
      options: [wholeTrash] + Option.quickUnlock
    ) { call in
      var agreed = ""
      let (count, erased, isPart, isEmpty) = try call.proving(always: call[wholeTrash]) { vault in
        let waiting = try vault.perform(ListTrash(recursively: true))
        func what(items: Int) -> String {
          [(items, "item"), (waiting.count(where: \.isProtected), "locked folder")]
            .filter { $0.0 > 0 }.map { Human.count($0, $1) }.joined(separator: " and ")
        }
        if case let all = what(items: waiting.count { $0.type != .folder }), !all.isEmpty,
          all != agreed
        {
          try Console.confirm("Erase \(all) for good?", call)
          agreed = all
        }
        let count = try vault.perform(EmptyTrash())
        let isPart =
          try vault.perform(IsTrashWithheld())
          || vault.perform(ListFolders()).contains(where: \.isLocked)
        return (
          count, what(items: count), isPart,
          try vault.perform(ListTrash(recursively: false)).isEmpty
        )
      }
      let nothing = isEmpty && !isPart ? "The trash is empty." : "Nothing was erased."
      let rest = isPart ? " What has been trashed in a locked folder waits until that is open." : ""
      try call.report(
        (erased.isEmpty ? nothing : "Erased \(erased).") + rest,
        json: ["removed": .int(count)])
    }
  }
}
