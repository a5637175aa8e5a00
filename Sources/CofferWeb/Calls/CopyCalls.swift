import CofferAgent
import CofferExchange
import CofferKit
import CofferSync
import CofferSystem

extension App {
  /// Backups, remotes and conflicts.
  static let copyCalls: Calls = [
    "remotes": { .array(try $0.vault.remotes().map(\.json)) },
    "addRemote": done {
      try $0.vaultByPassword().addRemote(
        $0.target, password: $0.password(), automatic: $0.has("automatic"))
    },
    "removeRemote": done { try $0.vault.removeRemote($0.target.name) },
    "automatic": done { try $0.vault.setAutomatic($0.has("automatic"), for: $0.target.name) },
    "sync": { .array(try $0.watchedVault.sync(SyncOptions()).map(\.json)) },
    "follow": done { _ = try $0.watchedVault.follow($0.password()) },
    "join": entering { call in
      try call.vacateStore()
      let vault = try call.session.watchedStore.join(
        call.target, password: call.password(), secretKey: SecretKey(words: call.secret("words")),
        automatic: true)
      for problem in try vault.sync(SyncOptions()).flatMap(\.problems) {
        call.session.news.add(notice: problem.description)
      }
      return try call.ticket()
    },
    "conflicts": { .array(try $0.vault.conflicts(reveal: $0.has("reveal")).map(\.json)) },
    "resolve": done {
      _ = try $0.vault.resolve($0.path(), field: $0.text("field"), choice: $0.number("choice"))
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
    let draft = try datedDraft("backup", suffix: "coffer")
    let sink = ArchiveSink(draft)
    let backup = try vault.backUp(
      under: password("filePassword"), withDeviceOnly: has("deviceOnly"), to: sink.write)
    try backup.publish(draft, replacing: false, for: session.watchedStore)
    return ["file": "\(draft.path)", "sound": .bool(backup.isSound)]
  }

  fileprivate func restore(into store: Store) throws -> JSON {
    func given(_ name: String, or refusal: CofferError) throws -> Password {
      guard form[name]?.isEmpty == false else { throw refusal }
      return try password(name)
    }
    let archive = try ArchiveReader(at: diskPath("from"), for: store) {
      try password("filePassword")
    }
    let noPresent = CofferError(.locked, "The vault's password is needed.")
    let noNew = CofferError(.invalid, "This is a backup of another vault. Give it a new password.")
    var passwords = RestorePasswords(
      present: { try given("password", or: noPresent) }, new: { _ in try given("new", or: noNew) })
    if form["folderPassword"]?.isEmpty == false {
      passwords.folder = try password("folderPassword")
    }
    return try store.restore(archive, passwords).json
  }
}
