import CofferAgent
import CofferCommandLine
import CofferExchange
import CofferKit
import CofferSystem

extension Command {
  static var mv: Command {
    let sources = Argument.list("PATH", "What to move")
    let destination = Argument.required("DEST", "The new path, or a folder to move into")
    let force = Option.force("Move an item that is in the way to the trash")
    return Command(
      "mv", "Rename or move items and folders",
      details: """
        DEST is a folder if it is one already, or ends in a slash. The top is /. What goes into a \
        locked folder is encrypted anew, gets a new id and loses its history.
        """,
      aliases: ["move", "rename"], arguments: [sources, destination], options: [force],
      examples: ["coffer mv GitHub Work/", "coffer mv Work Job"]
    ) { call in
      let items = try call.openVault().move(
        call[sources].map(ItemPath.init(parsing:)), to: ItemPath(parsing: call[destination]),
        replacing: call[force])
      try call.report(
        items.map { "Moved to \($0.label)" }.joined(separator: "\n"),
        json: .array(items.map(\.json)))
    }
  }

  static var rm: Command {
    let paths = Argument.list("PATH", "What to remove")
    let recursive = Option.recursive("Remove folders with all that they hold")
    let purge = Option.flag("purge", "Erase for good, history included; PATH may be in the trash")
    return Command(
      "rm", "Move items to the trash", aliases: ["remove", "delete"], arguments: [paths],
      options: [recursive, purge]
    ) { call in
      let vault = try call.openVault()
      let targets = call[paths].map(ItemPath.init(parsing:))
      // A script that names what to purge has said all that a question could ask.
      if call[purge] && Descriptor.standardInput.isTerminal {
        try vault.checkPurge(of: targets, recursively: call[recursive])
        let what = targets.count == 1 ? "'\(targets[0])'" : "these \(targets.count)"
        try Console.confirm("Erase \(what) for good?", call)
      }
      let count = try vault.remove(targets, recursively: call[recursive], purging: call[purge])
      let what = count == 0 ? "the folder" : Human.count(count, "item")
      try call.report(
        call[purge]
          ? "Erased \(what). \(compactAdvice)" : "Moved \(what) to the trash, for 30 days.",
        json: ["removed": .int(count)])
    }
  }

  static var trash: Command {
    let recursive = Option.recursive("List what is inside folders too")
    return Command(
      "trash", "List the trash, which keeps items for 30 days", options: [recursive],
      subcommands: [trashRestore, trashEmpty]
    ) { call in
      try call.list(
        call.openVault().trash(recursively: call[recursive]), none: "The trash is empty.")
    }
  }

  private static var trashRestore: Command {
    let to = Option.value("to", "PATH", "Bring it back under another path")
    return Command("restore", "Bring an item or a folder back", arguments: [.path], options: [to]) {
      call in
      let item = try call.openVault().restore(call.path, to: call[to].map(ItemPath.init(parsing:)))
      try call.report("Restored \(item.label)", json: item.json)
    }
  }

  private static var trashEmpty: Command {
    Command("empty", "Erase all that is in the trash, for good") { call in
      let vault = try call.openVault()
      let waiting = try vault.trash(recursively: true)
      func what(items: Int) -> String {
        [(items, "item"), (waiting.count(where: \.isProtected), "locked folder")]
          .filter { $0.0 > 0 }.map { Human.count($0, $1) }.joined(separator: " and ")
      }
      if case let all = what(items: waiting.count { $0.type != .folder }), !all.isEmpty {
        try Console.confirm("Erase \(all) for good?", call)
      }
      let count = try vault.emptyTrash()
      let erased = what(items: count)
      try call.report(
        erased.isEmpty ? "The trash is empty." : "Erased \(erased). \(compactAdvice)",
        json: ["removed": .int(count)])
    }
  }

  private static let compactAdvice = "'coffer compact' gives back the space of files."
}
