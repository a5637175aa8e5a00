import CofferCommandLine
import CofferExchange
import CofferKit
import CofferSystem

extension Command {
  static var merge: Command {
    let paths = Argument.list("PATH", "The items; the first one stays", values: Names.item.values)
    return Command(
      "merge", "Join duplicates into one item",
      details: """
        The first item gains the others' URLs, tags, notes, fields and attachments, and they go to \
        the trash with their histories. A one-time code or a note joins its login, whichever is \
        first. Where values differ, the first item's stay in use, and the rest are kept in fields \
        such as 'other password'. A path that several items of one account have means them all, \
        and the one whose secret was set last stays.
        """,
      arguments: [paths], examples: ["coffer merge Work/GitHub Codes/GitHub"]
    ) { call in
      let vault = try call.openVault()
      let names = call[paths]
      // One path may mean several items, and then means them all.
      let chosen =
        try names.count == 1 ? [ItemPath(parsing: names[0])] : call.choosing(names, in: vault)
      let item = try vault.perform(MergeItems(chosen))
      try call.report("Merged into \(item.path). The rest went to the trash.", json: item.json)
    }
  }

  static var tag: Command {
    Command(
      "tag", "List the tags, or change those of many items",
      details: "A folder stands for all that it holds, and / for the whole vault.",
      aliases: ["tags"], subcommands: [tagList, tagAdd, tagRemove, tagRename],
      examples: ["coffer tag add finance Banks Work/Payroll", "coffer ls --tag finance"],
      action: listTags)
  }

  private static var tagList: Command {
    Command(
      "list", "List the tags, with how many items have each", aliases: ["ls"], action: listTags)
  }

  @Sendable private static func listTags(_ call: Call) throws {
    let tags = try call.openVault().perform(ListTags())
    if call[.json] {
      return try call.output.jsonArray(tags) {
        ["name": .string($0.name), "count": .int($0.count)]
      }
    }
    guard call.output.isTerminal else {
      for tag in tags { try call.output.line(tag.name.utf8.printable) }
      return
    }
    if tags.isEmpty { Console.say("No item has a tag. Give some one with 'coffer tag add'.") }
    try call.output.table(
      tags.map { [$0.name.utf8.printable, Human.number($0.count)] }, rightAligned: [1])
  }

  private static var tagAdd: Command {
    let tag = Argument.required("TAG", "The tag", values: Names.tag.values)
    let paths = Argument.list("PATH", "Items and folders", values: Names.itemOrFolder.values)
    return Command("add", "Give items a tag", arguments: [tag, paths]) { call in
      let (name, vault) = (try call.text(call[tag], "The tag"), try call.openVault())
      let count = try vault.perform(
        EditItems(call.choosing(call[paths], in: vault), [.addTag(name)]))
      try call.report("Tagged \(Human.count(count, "item")).", json: ["changed": .int(count)])
    }
  }

  private static var tagRemove: Command {
    let tag = Argument.required("TAG", "The tag", values: Names.tag.values)
    let paths = Argument.list("PATH", "Items and folders", values: Names.itemOrFolder.values)
    return Command("remove", "Take a tag from items", aliases: ["rm"], arguments: [tag, paths]) {
      call in
      let (name, vault) = (try call.text(call[tag], "The tag"), try call.openVault())
      let count = try vault.perform(
        EditItems(call.choosing(call[paths], in: vault), [.removeTag(name)], onlyTagged: name))
      try call.report(
        "Took the tag from \(Human.count(count, "item")).", json: ["changed": .int(count)])
    }
  }

  private static var tagRename: Command {
    let old = Argument.required("TAG", "The tag", values: Names.tag.values)
    let new = Argument.required(
      "NEW", "Its new name, or another tag to join", values: Names.tag.values)
    return Command("rename", "Rename a tag in every item", aliases: ["mv"], arguments: [old, new]) {
      call in
      let (from, to) = (try call.text(call[old], "The tag"), try call.text(call[new], "The tag"))
      let count = try call.openVault().perform(
        EditItems([.top], [.removeTag(from), .addTag(to)], onlyTagged: from))
      guard count > 0 || from == to else {
        throw CofferError(.notFound, "No item has that tag. 'coffer tag' lists them.")
      }
      try call.report(
        "Renamed the tag in \(Human.count(count, "item")).", json: ["changed": .int(count)])
    }
  }
}
