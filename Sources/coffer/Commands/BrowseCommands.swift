import CofferAgent
import CofferCommandLine
import CofferExchange
import CofferFront
import CofferKit
import CofferSystem

extension Command {
  static var get: Command {
    let field = Argument.optional(
      "FIELD", "The field; the main secret by default", values: .fieldNames)
    return Command(
      "get", "Print one value",
      details: """
        The value is exact, with a final newline only on a terminal. A wallet's phrase and \
        passphrase take the password, the PIN or a finger even when the vault is unlocked.
        """,
      arguments: [.path, field], options: [.copy, .ask] + Option.quickUnlock,
      examples: ["coffer get Work/GitHub", "coffer get Work/GitHub username"]
    ) { call in
      let name = try call[field].map { try call.text($0, "FIELD") }
      let value = try call.revealing(call.path) {
        try $0.perform(GetValue(of: name, in: call.path))
      }
      if call[.copy] { return try call.copy(value) }
      if call[.json] { return try call.output.json(["value": JSON(exactly: value)]) }
      try call.output.writeContent(value[...])
      if call.output.isTerminal && value.last != 10 { try call.output.line() }
    }
  }

  static var show: Command {
    Command(
      "show", "Show an item, with its secrets masked", arguments: [.path],
      options: [.reveal] + Option.quickUnlock
    ) { call in
      let revision = try call.revealing(call.path) {
        try $0.perform(GetDetails(of: call.path, reveal: call[.reveal]))
      }
      if call[.json] { return try call.output.json(revision.json) }
      let item = revision.item
      try call.output.line(call.output.style.bold(item.label) + (item.isFavorite ? " ★" : ""))
      try call.output.fields(
        [("type", item.type.rawValue + (item.guarded.map { ", \($0)" } ?? ""))] + revision.rows
          + [
            ("created", item.created.instant.local), ("modified", item.modified.instant.local),
            ("id", item.id),
          ])
      if !item.conflicts.isEmpty {
        Console.warn(
          "Changed in two places at once: \(item.conflicts.joined(separator: ", ")). "
            + "'coffer history' has each value; an edit settles it.")
      }
    }
  }

  static var ls: Command {
    let folder = Argument.optional("FOLDER", "The folder; the top by default")
    let recursive = Option.recursive("List the items at every depth")
    let folders = Option.flag("folders", "With -r, list the folders too")
    return Command(
      "ls", "List a folder", aliases: ["list"], arguments: [folder], options: [recursive, folders]
    ) { call in
      let path = ItemPath(parsing: call[folder] ?? [])
      let items = try call.openVault().perform(ListItems(in: path, recursively: call[recursive]))
      try call.list(
        call[recursive] && !call[folders] ? items.filter { $0.type != .folder } : items,
        none: "Nothing is here yet. Start with 'coffer add' or 'coffer put'.")
    }
  }

  static var find: Command {
    let query = Argument.list("QUERY", "The words to look for")
    return Command(
      "find", "Search for items",
      details: """
        An item matches if each word is in its path, user name, URLs, tags or the names of its \
        attachments, whatever the case or accents. Secrets and notes are not searched.
        """,
      aliases: ["search"], arguments: [query], examples: ["coffer find cafe 2024"]
    ) { call in
      let words = String(decoding: Array(call[query].joined(separator: [32])), as: UTF8.self)
      try call.list(
        call.openVault().perform(SearchItems(words)),
        none: "Nothing matches. Secrets, notes and locked folders are not searched.")
    }
  }

  static var history: Command {
    let restore = Option.value("restore", "N", "Go back to revision N, as a new change")
    let forget = Option.flag("forget", "Erase the earlier revisions for good, and keep the item")
    let keep = Option.value("keep", "N", "With --forget, leave the last N earlier revisions")
    return Command(
      "history", "List an item's revisions, go back to one, or erase them",
      details:
        "Revision 1 is the oldest. Going back leaves the item's title and folder as they are. Forgetting erases earlier values and files, such as a leaked password; backups that you have made still hold them.",
      arguments: [.path], options: [restore, .reveal, forget, keep] + Option.quickUnlock,
      examples: ["coffer history Work/GitHub --restore 1", "coffer history Work/GitHub --forget"]
    ) { call in
      let kept = try call.number(keep)
      guard kept == nil || call[forget] else {
        throw CofferError(.invalid, "--keep goes with --forget. Give both, or neither.")
      }
      if call[forget] {
        guard try call.number(restore) == nil, !call[.reveal] else {
          throw CofferError(
            .invalid, "--forget goes with neither --restore nor --reveal. Give one.")
        }
        return try forgetHistory(keeping: kept ?? 0, call)
      }
      if let number = try call.number(restore) {
        let item = try call.openVault().perform(RestoreRevision(number, of: call.path))
        return try call.report("\(item.path) is as it was in revision \(number).", json: item.json)
      }
      let revisions = try call.revealing {
        try $0.perform(GetHistory(of: call.path, reveal: call[.reveal]))
      }
      if call[.json] { return try call.output.jsonArray(revisions, \.json) }
      for revision in revisions {
        let what = revision.number == 1 ? "created" : revision.changed.joined(separator: ", ")
        try call.output.line(
          "\(call.output.style.bold("\(revision.number)"))  \(revision.item.modified.instant.local)  "
            + what.utf8.printable
            + (revision.number == revisions.count ? call.output.style.dim("  (current)") : ""))
        if call[.reveal] { try call.output.fields(revision.rows) }
      }
    }
  }

  private static func forgetHistory(keeping kept: Int, _ call: Call) throws {
    let vault = try call.openVault()
    // A script that names what to forget has said all that a question could ask.
    if Descriptor.standardInput.isTerminal {
      let due = try vault.perform(GetDetails(of: call.path, reveal: false)).number - 1 - kept
      if due > 0 {
        try Console.confirm(
          "Erase \(Human.count(due, "earlier revision")) of '\(call.path)' for good?", call)
      }
    }
    let count = try vault.perform(ForgetHistory(of: call.path, keeping: kept))
    try call.report(
      count == 0
        ? "There is no earlier revision to erase."
        : "Erased \(Human.count(count, "earlier revision")).",
      json: ["forgotten": .int(count)])
  }
}

extension Revision {
  /// What the item holds, as names and values to show.
  fileprivate var rows: [(name: String, value: String)] {
    var rows = item.username.map { [("username", $0)] } ?? []
    rows += fields.map { ($0.name, $0.value?.printable(keeping: [9, 10]) ?? "••••••••") }
    rows += item.urls.map { ("url", $0) }
    if !item.tags.isEmpty { rows.append(("tags", item.tags.joined(separator: ", "))) }
    if let content = item.content {
      rows += [("size", Human.size(content.size)), ("date", content.date.instant.local)]
    }
    if let media = item.media {
      rows += [
        ("format", media.mimeType), ("width", "\(media.width)"), ("height", "\(media.height)"),
      ]
      if let taken = media.taken { rows.append(("taken", "\(taken)")) }
      if let length = media.milliseconds {
        rows.append(("length", "\(Double(length / 100) / 10) s"))
      }
      if let otherHalf = media.otherHalf { rows.append(("other half", otherHalf)) }
    }
    return rows + item.attachments.map { ("attachment", "\($0.name) (\(Human.size($0.size)))") }
  }
}

extension Output {
  /// Prints names and values in two columns. A value's later lines stay in its column.
  fileprivate func fields(_ rows: [(name: String, value: String)]) throws {
    try table(
      rows.flatMap { name, value in
        value.utf8.withoutFinalLineEnd.split(separator: 10, omittingEmptySubsequences: false)
          .enumerated().map {
            ["", $0 == 0 ? style.dim(name.utf8.printable) : "", $1.printable(keeping: [9])]
          }
      })
  }
}
