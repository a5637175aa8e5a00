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
