import CofferAgent
import CofferCommandLine
import CofferExchange
import CofferFront
import CofferKit
import CofferSync
import CofferSystem

extension Argument {
  static let target = required("TARGET", "A folder, or rclone:NAME:PATH", values: .folder)
}

extension Option {
  static let auto = flag("auto", "Have the agent sync with it by itself, as it does by default")
  static let manual = flag("manual", "Sync with it only when asked")
}

extension Call {
  var isAutomatic: Bool {
    get throws {
      guard !(self[.auto] && self[.manual]) else {
        throw misuse("Give '--auto' or '--manual', not both.")
      }
      return !self[.manual]
    }
  }
}

extension Command {
  static var remote: Command {
    Command(
      "remote", "Choose where the vault syncs",
      subcommands: [remoteAdd, remoteList, remoteRemove, remoteAuto], action: listRemotes)
  }

  private static var remoteAdd: Command {
    Command(
      "add", "Make a folder or an rclone target a remote of this vault",
      details: """
        It asks for the password even when the vault is unlocked, since that will open the remote too. \
        Whoever keeps the remote sees how much the vault holds and when it changes, and nothing else. \
        A remote that is found shows that its vault exists.
        """,
      arguments: [.target], options: [.auto, .manual],
      examples: [
        "coffer remote add /media/usb/coffer",
        "coffer remote add rclone:b2:my-bucket/coffer",
      ]
    ) { call in
      let target = try Target(call[.target])
      let isAutomatic = try call.isAutomatic
      let (vault, password) = try call.unlockKeepingPassword()
      try vault.perform(AddRemote(target, password: password, automatic: isAutomatic))
      try call.report(
        "Added \(target.name.bytes.printable). Run 'coffer sync' to fill it."
          + (isAutomatic ? " While the vault is unlocked, it also syncs by itself.\n" : "\n")
          + "Whoever finds a remote can tell that its vault exists, and how large it is.",
        json: ["target": .string(target.name.text), "automatic": .bool(isAutomatic)])
    }
  }

  private static var remoteList: Command {
    Command("list", "List the remotes", aliases: ["ls"], action: listRemotes)
  }

  private static var remoteRemove: Command {
    Command(
      "remove", "Stop syncing with a remote",
      details: "What it holds stays there, and still opens.",
      aliases: ["rm"], arguments: [.target]
    ) { call in
      let name = try Target(call[.target]).name
      try call.openVault(withFolders: false).perform(RemoveRemote(name))
      try call.report(
        "\(name.bytes.printable) is no longer a remote. What it holds stays there.",
        json: ["removed": .string(name.text)])
    }
  }

  private static var remoteAuto: Command {
    let choice = Argument.required("on|off", "Whether it does", values: .choices(["on", "off"]))
    return Command(
      "auto", "Have the agent sync with a remote by itself",
      details:
        "While the vault is unlocked it syncs at once, after each change, and every five minutes.",
      arguments: [.target, choice], examples: ["coffer remote auto /media/usb/coffer on"]
    ) { call in
      let (name, isOn) = (try Target(call[.target]).name, call[choice].elementsEqual("on".utf8))
      try call.openVault(withFolders: false).perform(SetAutomaticSync(isOn, for: name))
      try call.report(
        isOn
          ? "The agent syncs with it while the vault is unlocked."
          : "It syncs only with 'coffer sync'.",
        json: ["target": .string(name.text), "automatic": .bool(isOn)])
    }
  }

  @Sendable private static func listRemotes(_ call: Call) throws {
    let remotes = try call.openVault(withFolders: false).perform(ListRemotes())
    if call[.json] { return try call.output.jsonArray(remotes, \.json) }
    if remotes.isEmpty { Console.say("There is no remote. Add one with 'coffer remote add'.") }
    try call.output.table(
      remotes.map {
        [
          $0.target.bytes.printable, $0.isBehind ? "has changes to send" : "all sent",
          $0.isAutomatic ? "automatic" : "",
          $0.lastSynced.map { "synced \($0.instant.local)" } ?? "",
        ]
      })
  }
}
