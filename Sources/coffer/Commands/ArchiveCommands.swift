import CofferAgent
import CofferCommandLine
import CofferExchange
import CofferFront
import CofferKit
import CofferSync
import CofferSystem

extension Command {
  static var backup: Command {
    let file = Argument.required("FILE", "The archive, or - for standard output", values: .file)
    let device = Option.flag("device", "Give it no password; it opens only on this device")
    let deviceOnly = Option.flag(
      "include-device-only", "Put device-only items in a portable archive too")
    let force = Option.force("Overwrite FILE")
    return Command(
      "backup", "Write the whole vault into one encrypted file",
      details: """
        A portable archive has a password of its own, and needs nothing else: it carries the Secret \
        Key and the vault's keys. So the vault's password is asked for even when it is unlocked. \
        Fading items are never in an archive. A file is read back before it gets its name.
        """,
      arguments: [file], options: [device, deviceOnly, .filePasswordFile, force],
      examples: [
        "coffer backup /media/usb/vault.coffer", "coffer backup --device nightly.coffer --force",
      ]
    ) { call in
      guard !call[device] || !call.has(.filePasswordFile) else {
        throw call.misuse("An archive made with '--device' has no password.")
      }
      let path = FilePath(bytes: call[file])
      guard path != "-" || !call.output.isTerminal else {
        throw call.misuse("An archive is not for a terminal. Name a file, or pipe it on.")
      }
      let target = path == "-" ? nil : try OutputFile(path, replacing: call[force])
      let sink =
        target.map { ArchiveSink($0.draft) }
        ?? ArchiveSink(expect: Descriptor.standardOutput.expect, write: call.output.write)
      let backup =
        try call[device]
        ? call.openVault(withFolders: false).showing("Writing") {
          try $0.perform(WriteDeviceArchive(), to: sink.write)
        }
        : call.backUpPortably(withDeviceOnly: call[deviceOnly], to: sink.write)
      try call.output.flush()
      if let target { try call.keep(backup, in: target, isPortable: !call[device]) }
      if !call[device] {
        Console.say(
          "The archive carries the Secret Key: its password alone opens all that is in it.")
      }
      try backup.requireSound()
    }
  }

  static var restoreArchive: Command {
    let file = Argument.required("FILE", "The archive", values: .file)
    return Command(
      "restore", "Bring a vault back from an archive",
      details: """
        A missing store is made, and opens with the password that the vault had. If the store has the \
        vault, the two are merged, and items deleted since the backup come back in Restored. If not, \
        it is added under a new password. No other vault is touched, and if this is cut short, it can \
        be run again.
        """,
      arguments: [file], options: [.filePasswordFile, .newPasswordFile],
      examples: ["coffer restore /media/usb/vault.coffer"]
    ) { call in
      let store = try call.store
      let archive = try call.retrying(unless: call.has(.filePasswordFile)) {
        try store.openArchive(at: FilePath(bytes: call[file]), password: call.archivePassword)
      }
      var passwords = RestorePasswords(
        present: { try call.withPassword { $0 } },
        new: { own in
          if let own, !call.has(.newPasswordFile) { return own }
          Console.say(
            "The archive's vault is new to this store, and needs a password of its own here.")
          return try call.newPassword()
        })
      passwords.folder = try call[.folderPasswordFile].map {
        Password(try SecretInput.read(file: $0, "A password"))
      }
      try store.lockAgentIfVacant()
      let done = try store.showing("Restoring") {
        try $0.restore(archive, secretKey: call.givenSecretKey(), passwords)
      }
      try call.report(done.summary(store.folder), json: done.json(\.forCommand))
      try call.output.flush()
      try ExitCode.check(done.failures, someDone: true)
    }
  }
}

extension Call {
  func archivePassword() throws -> Password {
    Password(try secret(from: .filePasswordFile, prompt: "Archive password"))
  }

  fileprivate func backUpPortably(withDeviceOnly: Bool, to sink: (ArraySlice<UInt8>) throws -> Void)
    throws -> Backup
  {
    let vault = try unlockWithPassword()
    let password = try SecretInput.newPassword(
      given: secret(from: .filePasswordFile, prompt: "New password for the archive", isNew: true),
      option: "--file-password-file")
    return try vault.showing("Writing") {
      try $0.perform(
        WritePortableArchive(under: password, withDeviceOnly: withDeviceOnly), to: sink)
    }
  }

  fileprivate func keep(_ backup: Backup, in file: OutputFile, isPortable: Bool) throws {
    let size = try store.showing("Reading back") {
      try backup.keep(in: file, for: $0)
    }
    try report(
      "Wrote \(file.draft.path) (\(Human.size(size))), and read it back."
        + (isPortable ? "" : " It opens only on this device, so it does not outlive it."),
      json: ["file": "\(file.draft.path)", "size": .int(size), "portable": .bool(isPortable)])
  }
}

extension Restoration {
  fileprivate func summary(_ store: FilePath) -> String {
    switch way {
    case .installed:
      "Restored the vault into \(store). It opens with the password that it had. If it synced, run 'coffer remote add' again."
    case .added: "Added the archive's vault to the store."
    case .merged:
      (["Merged the archive into its vault." + mergedSummary] + remarks).joined(separator: "\n")
    }
  }

  private var mergedSummary: String {
    guard !returned.isEmpty else {
      return returnedLocked == 0 && unchecked.isEmpty && faded == 0
        ? " Nothing had been deleted since." : ""
    }
    return " \(Human.count(returned.count, "deleted item")) came back:"
      + returned.prefix(20).map { "\n  \($0)" }.joined() + (returned.count > 20 ? "\n  …" : "")
  }

  private var remarks: [String] {
    let counted = [
      (
        returnedLocked,
        "came back inside locked folders: \(returnedInto.map { "'\($0)'" }.joined(separator: ", "))."
      ),
      (faded, "did not come back, having been made to fade since."),
      (kept, "that the archive had as purged or locked went to this device's own trash."),
    ]
    return counted.filter { $0.0 > 0 }.map { "\(Human.count($0, "item")) \($1)" }
      + unchecked.map {
        "'\($0)' has changed since, and is locked. Give --folder-password-file to bring back what was trashed in it."
      }
  }
}
