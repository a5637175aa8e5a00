import CofferAgent
import CofferCrypto
import CofferExchange
import CofferKit
import CofferSystem

extension App {
  /// What has to do with this computer's own files.
  static let diskCalls: Calls = [
    // A browser's own picker gives a page no path. A first run needs one too, so this takes no visit.
    "disk": { call in
      let home = FilePath(bytes: CurrentProcess.variable("HOME") ?? [.slash])
      let folder = try DiskFiles().resolve(call.has("path") ? call.diskPath("path") : home)
      let up = folder == "/" ? [] : [entry("Up one folder", at: folder.parent, icon: "back")]
      let inside = try DiskFiles().list(folder).filter { $0.first != UInt8(ascii: ".") }
        .sorted { $0.folded.lexicographicallyPrecedes($1.folded) }
        .compactMap { name -> JSON? in
          let path = folder.appending(name)
          let isFolder = (try? DiskFiles().status(of: path, followingLinks: true))?.kind == .folder
          guard isFolder || call.has("files") else { return nil }
          return entry(Name(name).text, at: path, icon: isFolder ? "folder" : "file")
        }
      return ["path": .string(Name(folder.bytes).text), "entries": .array(up + inside)]
    },
    "export": { try $0.export() },
    "extract": { call in
      let (vault, folder) = (try call.watchedVault, try call.diskPath("to"))
      let outcomes = try call.ids.map {
        try vault.extract($0, intoFolder: folder, replacing: false)
      }
      let written = outcomes.reduce(0) { $0 + $1.done + $1.identical }
      let failures = outcomes.flatMap(\.failures)
      guard let first = failures.first else { return .int(written) }
      throw CofferError(
        first.error.kind,
        "\(written) saved, \(failures.count) not. \(first.subject): \(first.error)")
    },
  ]

  private static func entry(_ name: String, at path: FilePath, icon: String) -> JSON {
    ["name": .string(name), "path": .string(Name(path.bytes).text), "icon": .string(icon)]
  }
}

extension Call {
  /// A new file in the folder `to`, named after the time.
  func datedDraft(_ stem: String, suffix: String) throws -> any DraftFile {
    let time = SystemClock().now.rfc3339.filter { $0 != ":" }
    let folder = try diskPath("to")
    DiskFiles().removeAbandonedDrafts(in: folder)
    return try DiskFiles().outputDraft(folder.appending("\(stem)-\(time).\(suffix)"))
  }

  fileprivate func export() throws -> JSON {
    let name = try text("format")
    guard let format = ExportFormat.all.first(where: { $0.name == name }) else {
      throw Self.misuse("format")
    }
    var options = Exporter.Options()
    options.stop = session.watchedStore.monitor.cancellation
    options.password = format.isEncrypted ? try secret("filePassword") : nil
    guard options.password?.count != 0 else { throw Self.misuse("filePassword") }
    let vault = try vaultByPassword()
    // The page gives each locked folder's id and password. With an empty one, it is left out.
    for (folder, typed) in zip(ids, form.all("folderPassword")) where !typed.isEmpty {
      try vault.unlock(folder: folder, with: Password(SecretBytes(copying: typed)))
    }
    let draft = try datedDraft("export", suffix: format.suffix)
    options.furtherFiles = FurtherFiles(after: draft.path, replacing: false)
    let export = try Exporter(vault, as: format, options, to: draft.write)
    try options.furtherFiles?.publish()
    try draft.finish(time: nil)
    try DiskFiles().publish([draft], replacing: false)
    return [
      "file": "\(draft.path)", "account": export.json, "notices": JSON(strings: export.notices),
      "failed": JSON(strings: export.failures.map(\.description)),
    ]
  }
}
