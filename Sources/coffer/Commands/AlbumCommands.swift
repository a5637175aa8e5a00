import CofferCommandLine
import CofferExchange
import CofferKit
import CofferSystem

extension Command {
  static var album: Command {
    Command(
      "album", "List the albums, or change one",
      details: """
        A picture can be in any number of albums, and an album lasts while a picture is in it. \
        'coffer edit PATH --album NAME' puts a picture there, or all those of a folder.
        """,
      aliases: ["albums"], subcommands: [albumList, albumShow, albumRename, albumRemove],
      examples: ["coffer edit Photos/Lisbon --album Holidays", "coffer album show Holidays"],
      action: listAlbums)
  }

  private static let albumName = Argument.required("ALBUM", "The album")

  private static var albumList: Command {
    Command("list", "List the albums, with how many each has", aliases: ["ls"], action: listAlbums)
  }

  @Sendable private static func listAlbums(_ call: Call) throws {
    let albums = try call.openVault().perform(ListAlbums())
    if call[.json] {
      return try call.output.jsonArray(albums) {
        ["name": .string($0.name), "count": .int($0.count), "cover": .string($0.cover)]
      }
    }
    guard call.output.isTerminal else {
      for album in albums { try call.output.line(album.name.utf8.printable) }
      return
    }
    if albums.isEmpty { Console.say("There is no album. 'coffer edit --album' makes one.") }
    try call.output.table(
      albums.map { [$0.name.utf8.printable, Human.number($0.count)] }, rightAligned: [1])
  }

  private static var albumShow: Command {
    Command("show", "List an album's files", arguments: [albumName]) { call in
      let name = try call.text(call[albumName], "The album's name")
      let items = try call.openVault().perform(ListAlbumFiles(name))
      if call[.json] { return try call.output.jsonArray(items, \.json) }
      for item in items { try call.output.line("\(item.path)") }
    }
  }

  private static var albumRename: Command {
    let new = Argument.required("NEW", "Its new name, or another album to join")
    return Command("rename", "Rename an album", aliases: ["mv"], arguments: [albumName, new]) {
      call in
      let names = try [call[albumName], call[new]].map { try call.text($0, "The album's name") }
      let count = try call.openVault().perform(RenameAlbum(names[0], to: names[1]))
      try call.report("Renamed the album.", json: ["changed": .int(count)])
    }
  }

  private static var albumRemove: Command {
    Command(
      "remove", "End an album; its pictures stay", aliases: ["rm"], arguments: [albumName]
    ) { call in
      let name = try call.text(call[albumName], "The album's name")
      let count = try call.openVault().perform(RenameAlbum(name, to: nil))
      try call.report("Removed the album. Its pictures stay.", json: ["changed": .int(count)])
    }
  }

  static var duplicates: Command {
    let trash = Option.flag("trash", "Keep the first of each identical group, and trash the rest")
    return Command(
      "duplicates", "Find pictures and films that are stored twice",
      details: """
        It lists files with the same bytes, and then pictures that look alike, each group with \
        the best copy first. A copy that stays gains the others' albums, tags, star and caption. \
        Those that only look alike are never trashed from here.
        """,
      options: [trash]
    ) { call in
      let vault = try call.openVault()
      let groups = try vault.showing("Comparing") { try $0.perform(FindDuplicates()) }
      if call[trash] { return try call.trashCopies(in: groups.filter(\.isIdentical), of: vault) }
      if call[.json] {
        return try call.output.jsonArray(groups) {
          ["identical": .bool($0.isIdentical), "items": .array($0.items.map(\.json))]
        }
      }
      if groups.isEmpty { Console.say("No picture or film is stored twice.") }
      for group in groups {
        try call.output.line(group.isIdentical ? "Identical:" : "Alike:")
        for item in group.items { try call.output.line("  \(item.path)") }
      }
    }
  }
}

extension Call {
  fileprivate func trashCopies(in groups: [FindDuplicates.Group], of vault: any VaultAccess) throws
  {
    var count = 0
    for ids in groups.map({ $0.items.map { ItemPath($0.id) } }) {
      try vault.perform(KeepOneCopy(ids[0], trashing: Array(ids.dropFirst())))
      count += ids.count - 1
    }
    try report(
      "Moved \(Human.count(count, "duplicate")) to the trash.", json: ["trashed": .int(count)])
  }
}
