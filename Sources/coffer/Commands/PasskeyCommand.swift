import CofferCommandLine
import CofferCredentials
import CofferFront
import CofferKit
import CofferSystem

extension Command {
  static var passkey: Command {
    let backedUp = Option.value(
      "backed-up", "yes|no", "Whether it tells its site that it can be backed up, and is")
    return Command(
      "passkey", "Show a login's passkey, or correct what it says of backups",
      details: """
        A site may refuse a passkey unless it says of backups what it said when it was made. One \
        from KeePassXC before 2.7.12 said no, and most others yes. If a site refuses an imported \
        passkey, try the other answer. Your own backups hold the passkey either way.
        """,
      arguments: [.path], options: [backedUp],
      examples: ["coffer passkey Work/GitHub", "coffer passkey Work/GitHub --backed-up no"]
    ) { call in
      let answers: [String: Passkey.Backup] = ["yes": .backedUp, "no": .ineligible]
      let wanted = try call[backedUp].map { answer in
        guard let backup = answers[answer.text.lowercased()] else {
          throw call.misuse("'--backed-up' takes yes or no.")
        }
        return backup
      }
      let (path, vault) = (call.path, try call.openVault())
      let passkey =
        try wanted.map { try vault.perform(SetPasskeyBackup(path, to: $0)) }
        ?? vault.perform(GetPasskey(path))
      if call[.json] { return try call.output.json(passkey.json) }
      try call.output.table([
        ["Site", passkey.relyingParty.utf8.printable], ["User", passkey.userName.utf8.printable],
        ["Tells the site", passkey.backup.claim],
      ])
    }
  }
}

extension PasskeySummary {
  fileprivate var json: JSON {
    [
      "path": .string("\(path)"), "site": .string(relyingParty), "username": .string(userName),
      "backupEligible": .bool(backup != .ineligible), "backedUp": .bool(backup == .backedUp),
    ]
  }
}

extension Passkey.Backup {
  fileprivate var claim: String {
    switch self {
    case .ineligible: "that it cannot be backed up"
    case .eligible: "that it can be backed up, and is not"
    case .backedUp: "that it is backed up, unless it is kept on this device only"
    }
  }
}
