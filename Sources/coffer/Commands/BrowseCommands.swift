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

        At a terminal, or with --search, a name that is no path is a search. The last word is \
        FIELD if a match has such a field.
        """,
      arguments: [.path, field, .moreWords], options: [.copy, .search, .ask] + Option.quickUnlock,
      examples: [
        "coffer get Work/GitHub", "coffer get Work/GitHub username", "coffer get github ann -c",
      ]
    ) { call in
      let words = try call.furtherWords(call.all(field) + call[.moreWords], allowed: 1)
      var chosen: (path: ItemPath, field: String?)?
      let value = try call.revealing(call.maySearch ? nil : call.path) { vault in
        let meant = try chosen ?? Chooser(call: call, vault: vault).itemAndField(call.path, words)
        chosen = meant
        return try vault.perform(GetValue(of: meant.1, in: meant.0))
      }
      if call[.copy] { return try call.copy(value) }
      if call[.json] { return try call.output.json(["value": JSON(exactly: value)]) }
      try call.output.writeContent(value[...])
      if call.output.isTerminal && value.last != 10 { try call.output.line() }
    }
  }

  static var show: Command {
    Command(
      "show", "Show an item, with its secrets masked", arguments: [.path, .moreWords],
      options: [.reveal, .search, .ask] + Option.quickUnlock
    ) { call in
      let revision = try call.reading { try $0.perform(GetDetails(of: $1, reveal: call[.reveal])) }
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
    let folder = Argument.optional(
      "FOLDER", "The folder; the top by default", values: Names.folder.values)
    let recursive = Option.recursive("List the items at every depth")
    let folders = Option.flag("folders", "With -r, list the folders too")
    let tag = Option.value(
      "tag", "TAG", "List only the items with TAG, at every depth", values: Names.tag.values)
    return Command(
      "ls", "List a folder", aliases: ["list"], arguments: [folder],
      options: [recursive, folders, tag, .ask]
    ) { call in
      let path = ItemPath(parsing: call[folder] ?? [])
      let items = try call.openVault().perform(
        ListItems(in: path, recursively: call[recursive] || call.has(tag)))
      if let name = call[tag]?.text {
        return try call.list(
          items.filter { $0.tags.contains(name) },
          none: "No item here has that tag. 'coffer tag' lists them.")
      }
      try call.list(
        call[recursive] && !call[folders] ? items.filter { $0.type != .folder } : items,
        none: "Nothing is here yet. Start with 'coffer add' or 'coffer put'.")
    }
  }

  static var find: Command {
    let query = Argument.list("QUERY", "The words to look for")
    let search = Option.flag("search", "Forgive typos, as at a terminal")
    return Command(
      "find", "Search for items",
      details: """
        An item matches if each word is in its path, user name, URLs, tags, the names of its \
        attachments, its notes or a field that is not secret, whatever the case or accents. \
        Pictures are also found by their date, albums, camera and place, and pictures and PDFs by \
        their text. The best match is first. At a terminal, typos are forgiven if nothing matches \
        without.
        """,
      aliases: ["search"], arguments: [query], options: [search, .ask],
      examples: ["coffer find cafe 2024", "coffer find lisbon may 2019"]
    ) { call in
      let words = String(decoding: Array(call[query].joined(separator: [32])), as: UTF8.self)
      try call.list(
        call.openVault().perform(SearchItems(words, forgiving: call.maySearch)),
        none: "Nothing matches. Secrets and locked folders are not searched.")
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
        let vault = try call.openVault()
        let path = try call.choosing([call[.path]], in: vault)[0]
        let item = try vault.perform(RestoreRevision(number, of: path))
        return try call.report("\(item.path) is as it was in revision \(number).", json: item.json)
      }
      let revisions = try call.reading {
        try $0.perform(GetHistory(of: $1, reveal: call[.reveal]))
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
    let path = try call.choosing([call[.path]], in: vault)[0]
    // A script that names what to forget has said all that a question could ask.
    if Descriptor.standardInput.isTerminal {
      let latest = try vault.perform(GetDetails(of: path, reveal: false))
      let due = latest.number - 1 - kept
      if due > 0 {
        try Console.confirm(
          "Erase \(Human.count(due, "earlier revision")) of '\(latest.item.path)' for good?", call)
      }
    }
    let count = try vault.perform(ForgetHistory(of: path, keeping: kept))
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
    rows += item.media?.rows ?? []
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
