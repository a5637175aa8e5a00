import CofferAgent
import CofferExchange
import CofferFront
import CofferKit
import CofferSync
import CofferSystem

extension Call {
  /// Backups, and getting a vault back from one or from a remote.
  static let backupCalls: Calls = [
    "join": entering { call in
      try call.store.requireVacant()
      let (_, report) = try Flows(for: call.session.watchedStore).join(
        call.target, password: call.password(), secretKey: SecretKey(words: call.secret("words")),
        automatic: true)
      for problem in report.problems { call.session.news.add(problem.message) }
      return try call.ticket()
    },
    // It can be run again from the lock screen, so it takes a store that is there.
    "joinByPhrase": entering { call in
      let (_, report) = try call.session.watchedStore.inherit(
        from: call.target, phrase: RecoveryPhrase(words: call.secret("words")), automatic: true
      ) { try call.password() }
      for problem in report.problems { call.session.news.add(problem.message) }
      return try call.ticket()
    },
    "copies": { .object(try $0.vault.perform(GetCopies()).json(\.forApp)) },
    "backUp": { try $0.has("filePassword") ? $0.backUpWithOwnPassword() : $0.backUp() },
    "startBackups": { call in
      let request = try StartAutoBackup(
        in: call.diskPath("to"), every: call.number("seconds"), keep: call.number("keep"))
      return ["file": .string(try call.watchedVault.perform(request).file)]
    },
    "stopBackups": done { try $0.vault.perform(StopAutoBackup()) },
    // A first run needs it too, so this takes no visit.
    "archiveNeeds": { call in
      let cover = try ArchiveCover(at: call.diskPath("from"), in: call.store.files)
      switch cover.kind {
      case .ownPassword: return "filePassword"
      case .device: return "device"
      case .standard: return try call.store.lacksSecretKey(of: cover) ? "words" : "password"
      }
    },
    "restore": { try $0.restore(into: $0.openStore) },
    "restoreNew": { call in
      defer { call.session.spend() }
      try call.vacateStore()
      return try call.restore(into: call.session.watchedStore)
    },
  ]
}

extension Call {
  /// Writes an archive under a new name, which it gets once it has been read back.
  fileprivate func backUp() throws -> JSON {
    let vault = try watchedVault
    let path = try datedFile("backup", suffix: "coffer").draft.path
    let saved = try vault.perform(SaveArchive(as: path, withDeviceOnly: has("deviceOnly")))
    return ["file": "\(path)", "sound": .bool(saved.backup.isSound)]
  }

  fileprivate func backUpWithOwnPassword() throws -> JSON {
    let vault = try vaultByPassword()
    let file = try datedFile("backup", suffix: "coffer")
    let request = WritePortableArchive(
      under: try password("filePassword"), withDeviceOnly: has("deviceOnly"),
      evenIfWeak: has("evenIfWeak"))
    let backup = try vault.perform(request, to: ArchiveSink(file.draft).write)
    try backup.keep(in: file, for: session.watchedStore)
    try vault.perform(NoteBackup(backup, at: file.draft.path))
    return ["file": "\(file.draft.path)", "sound": .bool(backup.isSound)]
  }

  fileprivate func restore(into store: Store) throws -> JSON {
    func isGiven(_ name: String) -> Bool { form[name]?.isEmpty == false }
    func given(_ name: String, or refusal: CofferError) throws -> Password {
      guard isGiven(name) else { throw refusal }
      return try password(name)
    }
    let noPresent = CofferError(.locked, "The vault's password is needed.")
    let noNew = CofferError(.invalid, "The backup's vault needs a new password here. Give it one.")
    let noOwn = CofferError(.locked, "The backup has a password.", remedy: .giveFilePassword)
    let secrets = ArchiveSecrets(
      filePassword: { try given("filePassword", or: noOwn) },
      password: { try given("password", or: noPresent) },
      words: isGiven("words") ? try Words(secret("words")) : nil)
    let archive = try store.openArchive(at: diskPath("from"), with: secrets)
    var passwords = RestorePasswords(
      present: { try given("password", or: noPresent) },
      new: { own in try (isGiven("new") ? nil : own) ?? given("new", or: noNew) })
    if isGiven("folderPassword") { passwords.folder = try password("folderPassword") }
    var store = store
    store.acceptsPoorHiding = has("anyway")
    let done = try store.restore(archive, passwords)
    return .object(done.json(\.forApp).members + [("newPassword", .bool(done.hasNewPassword))])
  }
}
