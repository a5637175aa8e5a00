import CofferAgent
import CofferCommandLine
import CofferFront
import CofferKit
import CofferSystem

extension Argument {
  fileprivate static let folder = required("PATH", "The folder")
}

extension Command {
  static var folder: Command {
    Command(
      "folder", "Give a folder a password of its own",
      details: """
        While such a folder is locked, what it holds shows in no listing, search, trash or export. \
        Any command opens it for itself alone with --folder-password-file.
        """,
      subcommands: [folderProtect, folderUnlock, folderLock, folderPasswd, folderUnprotect])
  }

  private static var folderProtect: Command {
    let create = Option.flag("create", "Make the folder if it is not there")
    return Command(
      "protect", "Encrypt a folder a second time, and lock it",
      details: """
        Its items keep their history. Neither the vault's password nor its recovery phrase opens \
        it. If this is cut short, opening the folder finishes it. Copies of the store made earlier \
        still have what was in the folder, so the safest is to protect it first and fill it afterwards.
        """,
      arguments: [.folder], options: [.newPasswordFile, create],
      examples: ["coffer folder protect Private --create"]
    ) { call in
      let vault = try call.openVault(withFolders: false)
      let isResumed: Bool
      do { isResumed = try vault.perform(CheckFolder(call.folder, for: .protecting)) } catch let
        error
        as CofferError
        where error.kind == .notFound && call[create]
      {
        try vault.perform(CheckVacancy(of: ItemPath(names: call.folder.names), replacing: false))
        isResumed = false
      }
      let file = try (call[.newPasswordFile] ?? call[.folderPasswordFile]).map {
        try SecretInput.read(file: $0, "A password")
      }
      let password =
        isResumed
        ? try file.map(Password.init) ?? call.folderPassword()
        : try SecretInput.newPassword(given: file, option: "--folder-password-file")
      try vault.showing("Encrypting") {
        try $0.perform(ProtectFolder(call.folder, with: password, creating: call[create]))
      }
      try call.report(
        "\(call.folder) is locked. Nothing but that password opens it.\nOpen it with 'coffer folder unlock'.",
        json: ["protected": true, "locked": true])
    }
  }

  private static var folderUnlock: Command {
    Command(
      "unlock", "Have the agent keep a folder open",
      details: "It stays open until 'coffer folder lock', or until the vault locks.",
      arguments: [.folder]
    ) { call in
      let vault = try call.openVault(withFolders: false)
      let agent = try call.agent(holding: vault)
      _ = try vault.perform(CheckFolder(call.folder, for: .opening))
      try call.retrying(unless: call.has(.folderPasswordFile)) {
        try (agent ?? vault).perform(UnlockFolder(call.folder, with: call.folderPassword()))
      }
      guard agent != nil else {
        throw CofferError(
          .locked,
          "That is the folder's password, but no agent holds the vault to keep it open. "
            + "Run 'coffer unlock' first, or give each command --folder-password-file.")
      }
      try call.report(
        "\(call.folder) is open until 'coffer folder lock', or until the vault locks.",
        json: ["locked": false])
    }
  }

  private static var folderLock: Command {
    let path = Argument.optional("PATH", "The folder; all of them by default")
    return Command("lock", "Have the agent drop a folder's key", arguments: [path]) { call in
      let store = try call.store
      try store.requireExisting()
      // Locking never asks for a password.
      try Flows(for: store).lock(folder: call[path].map(ItemPath.init(parsing:)), in: store.agent)
      try call.report("Locked.", json: ["locked": true])
    }
  }

  private static var folderPasswd: Command {
    Command(
      "passwd", "Change a folder's password",
      details:
        "It replaces the folder's key too, and sends the change. No file is encrypted again.",
      arguments: [.folder], options: [.newPasswordFile]
    ) { call in
      let vault = try call.openVault(withFolders: false)
      _ = try vault.perform(CheckFolder(call.folder, for: .opening))
      let request = try ChangeFolderPassword(
        of: call.folder, from: call.folderPassword(), to: call.newPassword())
      try call.report(
        vault.showing("Sealing") { try $0.perform(request) },
        of: "The folder's password is changed.",
        json: [("changed", true)])
    }
  }

  private static var folderUnprotect: Command {
    Command(
      "unprotect", "Take a folder's password away", details: "If this is cut short, run it again.",
      arguments: [.folder]
    ) { call in
      let vault = try call.openVault(withFolders: false)
      _ = try vault.perform(CheckFolder(call.folder, for: .unprotecting))
      try call.retrying(unless: call.has(.folderPasswordFile)) {
        let password = try call.folderPassword()
        try vault.showing("Decrypting") {
          try $0.perform(UnprotectFolder(call.folder, with: password))
        }
      }
      try call.report(
        "\(call.folder) is an ordinary folder again.", json: ["protected": false, "locked": false])
    }
  }
}

extension Call {
  fileprivate var folder: ItemPath { ItemPath(parsing: self[.folder]) }

  fileprivate func folderPassword() throws -> Password {
    Password(try secret(from: .folderPasswordFile, prompt: "Folder password"))
  }

  /// The agent that holds this very vault, if there is one.
  fileprivate func agent(holding vault: any VaultAccess) throws -> (any VaultAccess)? {
    if vault is AgentClient { return vault }
    let store = try store
    return try store.agent.flatMap {
      $0.id == vault.id ? $0 : nil
    }
  }
}
