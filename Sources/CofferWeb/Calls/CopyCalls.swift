import CofferAgent
import CofferExchange
import CofferFront
import CofferKit
import CofferSync
import CofferSystem

extension Call {
  /// Backups, remotes and conflicts.
  static let copyCalls: Calls = [
    "remotes": { .array(try $0.vault.perform(ListRemotes()).map(\.json)) },
    "addRemote": done {
      try $0.vaultByPassword().perform(
        AddRemote($0.target, password: $0.password(), automatic: $0.has("automatic")))
    },
    "removeRemote": done { try $0.vault.perform(RemoveRemote($0.target.name)) },
    "automatic": done {
      try $0.vault.perform(SetAutomaticSync($0.has("automatic"), for: $0.target.name))
    },
    "sync": { JSON(try $0.watchedVault.perform(Sync())) },
    "follow": {
      JSON(try FollowPassword($0.password()).resume(SyncOptions(), in: $0.watchedVault).reports)
    },
    "join": entering { call in
      try call.store.requireVacant()
      let (_, report) = try Flows(for: call.session.watchedStore).join(
        call.target, password: call.password(), secretKey: SecretKey(words: call.secret("words")),
        automatic: true)
      for problem in report.problems { call.session.news.add(problem.message) }
      return try call.ticket()
    },
    "conflicts": {
      .array(try $0.vault.perform(ListConflicts(reveal: $0.has("reveal"))).map(\.json))
    },
    "resolve": done {
      _ = try $0.vault.perform(
        ResolveConflict($0.path(), field: $0.text("field"), choice: $0.number("choice")))
    },
    "backUp": { try $0.backUp() },
    "restore": { try $0.restore(into: $0.openStore) },
    "restoreNew": { call in
      defer { call.session.spend() }
      try call.vacateStore()
      return try call.restore(into: call.session.watchedStore)
    },
  ]
}

extension Call {
  fileprivate var target: Target {
    get throws {
      let typed = try bytes("target")
      let isRclone = typed.starts(with: Target.rclonePrefix.utf8)
      return try Target(isRclone ? typed : diskPath("target").bytes)
    }
  }

  /// Writes a portable archive under a new name, which it gets once it has been read back.
  fileprivate func backUp() throws -> JSON {
    let vault = try vaultByPassword()
    let file = try datedFile("backup", suffix: "coffer")
    let request = WritePortableArchive(
      under: try password("filePassword"), withDeviceOnly: has("deviceOnly"))
    let backup = try vault.perform(request, to: ArchiveSink(file.draft).write)
    try backup.keep(in: file, for: session.watchedStore)
    return ["file": "\(file.draft.path)", "sound": .bool(backup.isSound)]
  }

  fileprivate func restore(into store: Store) throws -> JSON {
    func given(_ name: String, or refusal: CofferError) throws -> Password {
      guard form[name]?.isEmpty == false else { throw refusal }
      return try password(name)
    }
    let archive = try store.openArchive(at: diskPath("from")) {
      try password("filePassword")
    }
    let noPresent = CofferError(.locked, "The vault's password is needed.")
    let noNew = CofferError(.invalid, "This is a backup of another vault. Give it a new password.")
    var passwords = RestorePasswords(
      present: { try given("password", or: noPresent) }, new: { _ in try given("new", or: noNew) })
    if form["folderPassword"]?.isEmpty == false {
      passwords.folder = try password("folderPassword")
    }
    return try store.restore(archive, passwords).json(\.forApp)
  }
}

extension JSON {
  fileprivate init(_ reports: [SyncReport]) { self = .array(reports.map { $0.json(\.forApp) }) }
}
