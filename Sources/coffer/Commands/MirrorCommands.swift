import CofferCommandLine
import CofferExchange
import CofferFront
import CofferKit
import CofferSync
import CofferSystem

extension Argument {
  fileprivate static let mirror = required(
    "FILE", "A KeePass file, or rclone:NAME:PATH", values: .file)
}

extension Option {
  fileprivate static let typed = flag("type", "Ask for the file's password, and generate none")
  fileprivate static let evenIfWeak = flag("force", "Take a password that is easy to guess")
  fileprivate static var ofMirrorKey: [Option] { [.filePasswordFile, typed, .keyFile, evenIfWeak] }
}

extension Command {
  static var mirror: Command {
    Command(
      "mirror", "Keep a KeePass file in step, for a phone or another person",
      subcommands: [mirrorAdd, mirrorList, mirrorPassword, mirrorTake, mirrorRemove],
      action: listMirrors)
  }

  private static var mirrorAdd: Command {
    let folder = Option.value(
      "folder", "FOLDER", "Only this folder of the vault, which is made if need be")
    return Command(
      "add", "Mirror the vault or a folder into a KeePass file",
      details: """
        Changes go both ways, with 'coffer sync' and by themselves while the vault is unlocked. A new file \
        gets a generated password, which is printed. A file that is there is joined: each side gets what \
        the other has. Files, wallets, and locked, device-only and fading items never go into it.
        """,
      arguments: [.mirror], options: [folder] + Option.ofMirrorKey,
      examples: [
        "coffer mirror add ~/Sync/Passwords.kdbx",
        "coffer mirror add rclone:dropbox:Family.kdbx --folder Family",
      ]
    ) { call in
      let (target, path) = (try Target(call[.mirror]), ItemPath(parsing: call[folder] ?? []))
      guard call[folder] != [] else { throw call.misuse("'--folder' is empty.") }
      let vault = try call.unlockWithPassword()
      let isThere = try vault.perform(HasMirrorFile(at: target))
      if let warning = vault.mirrorWarning {
        Console.warn(warning)
        if call.isAtTerminal { try Console.confirm("Add the mirror?", call) }
      }
      let asksOfWhole = isThere && path == .top && call.isAtTerminal
      if asksOfWhole {
        try Console.confirm("With no --folder, all of the vault goes into that file. Go on?", call)
      }
      let added = try call.retrying(unless: call.has(.filePasswordFile) || !Console.canAsk) {
        let request = AddMirror(
          target, of: path, key: try call.mirrorKey(isThere: isThere),
          evenIfShared: call[.yes] || asksOfWhole)
        return try vault.showing("Mirroring") { try $0.perform(request) }
      }
      let what = path == .top ? "the vault" : "'\(path)'"
      Console.say(
        added.status.isSuspended
          ? "\(target.name.bytes.printable) is to mirror \(what)."
          : "\(target.name.bytes.printable) mirrors \(what), with \(Human.count(added.status.count, "item"))"
            + (added.isJoined
              ? ". Joining it has added or changed \(added.report.changed) here." : ".")
      )
      try call.finish(added.report, generated: added.generated) {
        added.status.json(\.forCommand, adding: [("joined", .bool(added.isJoined))] + $0)
      }
    }
  }

  private static var mirrorList: Command {
    Command("list", "List the mirrors", aliases: ["ls"], action: listMirrors)
  }

  private static var mirrorPassword: Command {
    let show = Option.flag("show", "Print the present one, and change nothing")
    return Command(
      "password", "Give a mirror a new password",
      details: """
        Whoever is not told the new one sees no further change. It lists what they may know already. If the \
        password has been changed elsewhere, give that one here. Either way a suspension ends.
        """,
      arguments: [.mirror], options: [show] + Option.ofMirrorKey
    ) { call in
      let (name, vault) = (try Target(call[.mirror]).name, try call.unlockWithPassword())
      guard call[show] else { return try call.setPassword(ofMirror: name, in: vault) }
      if let other = Option.ofMirrorKey.first(where: call.has) {
        throw call.misuse("'--show' does not go with '\(other.long)'.")
      }
      let password = try vault.perform(GetMirrorPassword(of: name)).text
      try call[.json]
        ? call.output.json(["password": .string(password)])
        : call.output.line(password.utf8.printable)
    }
  }

  private static var mirrorTake: Command {
    let putBack = Option.flag("put-back", "Also share again what that device took out of the file")
    return Command(
      "take", "Take in the entries that wait for a lost device",
      details: """
        What another of your devices has written into the file waits here until that device has synced. \
        If it never will, this syncs once more and then takes those entries in, as edits of this device.
        """,
      arguments: [.mirror], options: [putBack]
    ) { call in
      let (name, vault) = (try Target(call[.mirror]).name, try call.openVault())
      try Console.confirm(
        "Should the other device sync after all, these edits bring back what it has since purged, replaced or forgotten. Is it lost?",
        call)
      let report = try vault.showing("Mirroring") {
        try $0.perform(StopWaiting(at: name, puttingBack: call[putBack]))
      }
      if call[.json] { try call.output.json(report.json(\.forCommand)) }
      if report.isDone { Console.say(report.summary) }
      try call.finish(report)
    }
  }

  private static var mirrorRemove: Command {
    Command(
      "remove", "Stop keeping a mirror",
      details:
        "The items stay in the vault, and the file stays as it is. It lists what the file has held.",
      aliases: ["rm"], arguments: [.mirror]
    ) { call in
      let (name, vault) = (try Target(call[.mirror]).name, try call.openVault())
      let seen = try vault.perform(ListSeen(in: name))
      if call.isAtTerminal, !call[.yes], !call[.json],
        try call.asks(
          "To go on with it and shut someone out, it needs only a new password. Do that instead?")
      {
        return try call.setPassword(ofMirror: name, in: call.unlockWithPassword())
      }
      let removed = try vault.perform(RemoveMirror(name))
      Console.say(
        "\(name.bytes.printable) is no longer a mirror\(removed.isKeptElsewhere ? " here, but another of your devices still keeps it" : ""). "
          + "The file stays, and its password still opens it. To keep a mirror and shut someone out, give it a new password with 'coffer mirror password'."
      )
      if call[.json] {
        return try call.output.json(.object([("removed", .string(name.text))] + seen.members))
      }
      call.introduce(seen, as: "Whoever has its password")
      try call.list(seen.items, none: "It has held nothing.")
    }
  }

  @Sendable private static func listMirrors(_ call: Call) throws {
    let mirrors = try call.openVault(withFolders: false).perform(ListMirrors())
    if call[.json] { return try call.output.jsonArray(mirrors) { $0.json(\.forCommand) } }
    if mirrors.isEmpty { Console.say("There is no mirror. Add one with 'coffer mirror add'.") }
    try call.output.table(mirrors.map(\.cells))
    try call.output.printProblems(of: mirrors)
  }
}

extension MirrorStatus {
  var cells: [String] {
    [
      target.bytes.printable,
      folder.map { $0 == .top ? "the whole vault" : "\($0)/" } ?? "its folder is gone",
      Human.count(count, "item"), state,
    ]
  }

  private var state: String {
    if isSuspended { return "suspended" }
    if !problems.isEmpty { return "not in step" }
    if isWaiting { return "waits for another device" }
    return isBehind ? "has changes to write" : "all written"
  }
}

extension Output {
  func printProblems(of mirrors: [MirrorStatus]) throws {
    for problem in mirrors.flatMap(\.problems) {
      try line(style.yellow(problem.message.forCommand.utf8.printable))
    }
  }
}

extension Call {
  var keyFile: [UInt8]? {
    get throws {
      try self[.keyFile].map { try ImportFile.key(at: FilePath(bytes: $0), until: Console.stop) }
    }
  }

  /// - Parameter isThere: Whether it is to open a file, so that none can be generated.
  fileprivate func mirrorKey(isThere: Bool) throws -> MirrorKey {
    var key = MirrorKey()
    (key.keyFile, key.evenIfWeak) = (try keyFile, self[.evenIfWeak])
    if has(.filePasswordFile) || self[.typed] || isThere && Console.canAsk {
      key.password = Password(
        try secret(from: .filePasswordFile, prompt: "The file's password", isNew: !isThere))
    }
    return key
  }

  fileprivate func setPassword(ofMirror name: Name, in vault: Vault) throws {
    _ = try vault.perform(ListSeen(in: name))
    let request = SetMirrorPassword(of: name, to: try mirrorKey(isThere: false))
    let set = try vault.showing("Mirroring") { try $0.perform(request) }
    let seen = try vault.perform(ListSeen(in: name))
    if set.isFollowed ? set.report.isDone : set.report.isWritten {
      Console.say(
        set.isFollowed
          ? "Coffer opens the file with that password now."
          : "The file has a new password. Give it to each phone and person that is to keep it.")
    }
    if !set.isFollowed, !self[.json] {
      introduce(seen, as: "Whoever had the old one")
      for item in seen.items { Console.say("  \(item.path)") }
    }
    try finish(set.report, generated: set.generated) {
      .object([("file", .string(name.text))] + seen.members + $0)
    }
  }

  fileprivate func introduce(_ seen: ListSeen.Reply, as who: String) {
    let more = [
      (seen.locked, "in locked folders"), (seen.purged, "purged"),
      (seen.untaken, "in the file alone"),
    ]
    .filter { $0.0 > 0 }.map { ", and \($0) more \($1)" }.joined()
    guard !seen.items.isEmpty || !more.isEmpty else { return }
    Console.say("\(who) may know these secrets\(more). Change those that they should not have:")
  }

  fileprivate func finish(
    _ report: MirrorReport, generated: Password?, json: ([(key: String, value: JSON)]) -> JSON
  ) throws {
    if self[.json] {
      try output.json(
        json([
          ("changed", .int(report.changed)),
          ("password", generated.map { .string($0.text) } ?? .null),
        ]))
    } else if let generated {
      Console.say("Its password, which 'coffer mirror password FILE --show' prints again:")
      try output.line(generated.text)
    }
    try finish(report)
  }

  fileprivate func finish(_ report: MirrorReport) throws {
    try output.flush()
    report.notices.forEach(Console.warn)
    try ExitCode.check(report.problems, someDone: true)
  }
}

extension ListSeen.Reply {
  fileprivate var members: [(key: String, value: JSON)] {
    [
      ("seen", .array(items.map(\.json))), ("seenLocked", .int(locked)),
      ("seenPurged", .int(purged)), ("seenInFileAlone", .int(untaken)),
    ]
  }
}

extension MirrorReport {
  var summary: String {
    let name = target.bytes.printable
    guard changed > 0 || isWritten || waiting > 0 else { return "\(name) is up to date." }
    return "\(name): \(Human.count(changed, "item")) changed here"
      + (isWritten ? ", and the file is written." : ".")
  }
}

extension Password {
  fileprivate var text: String { bytes.withCopy { $0[...].text } }
}
