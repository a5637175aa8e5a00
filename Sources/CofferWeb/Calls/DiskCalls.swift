import CofferAgent
import CofferCrypto
import CofferExchange
import CofferFront
import CofferKit
import CofferSystem

extension Call {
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
          return entry(name.text, at: path, icon: isFolder ? "folder" : "file")
        }
      return ["path": .string(folder.bytes.text), "entries": .array(up + inside)]
    },
    "takeIn": { call in
      let request = PutFiles(
        try call.diskPaths("from").map { PutFiles.Named($0) }, in: try call.destination,
        keeping: try call.keeping, moving: true, replacing: false)
      let outcome = try call.watchedVault.perform(request)
      return [
        "removed": .int(outcome.removed), "failed": JSON(outcome.failures.map(\.error), \.forApp),
        "sidecars": JSON(strings: outcome.sidecars?.sentences ?? []),
      ]
    },
    "undoImport": { call in
      let report = try call.watchedVault.perform(UndoImport(dryRun: call.has("dryRun")))
      return ["removed": .int(report.removed), "changed": JSON(report.changed)]
    },
    "exportFormats": { _ in
      .object(ExportFormat.all.map { ($0.name, ["encrypted": .bool($0.isEncrypted)]) })
    },
    "export": { try $0.export() },
    "extract": { call in
      let request = Extract(
        call.ids, into: try call.diskPath("to"), ifTaken: .keepBoth,
        withoutLocation: !call.has("originals"))
      let outcome = try call.watchedVault.perform(request)
      let (saved, failures) = (outcome.done + outcome.identical, outcome.failures)
      if let first = failures.first {
        throw first.error.introduced(by: "\(saved) saved, \(failures.count) not. \(first.subject):")
      }
      return [
        "saved": .int(saved), "withoutLocation": .int(outcome.withoutLocation),
        "renamed": .int(outcome.renamed),
      ]
    },
    "prepareCopy": { call in
      let request = PrepareCopy(of: try call.path(), attachment: call.attachmentName)
      return try call.vault.perform(request)?.json ?? .null
    },
  ]

  private static func entry(_ name: String, at path: FilePath, icon: String) -> JSON {
    ["name": .string(name), "path": .string(path.bytes.text), "icon": .string(icon)]
  }
}

extension Call {
  /// A new file in the folder `to`, named after the time.
  func datedFile(_ stem: String, suffix: String) throws -> OutputFile {
    let time = SystemClock().now.rfc3339.filter { $0 != ":" }
    return try OutputFile(diskPath("to").appending("\(stem)-\(time).\(suffix)"), replacing: false)
  }

  fileprivate func export() throws -> JSON {
    let format = try ExportFormat(named: text("format"))
    var options = Exporter.Options()
    options.password = format.isEncrypted ? try secret("filePassword") : nil

    let vault = try vaultByPassword()
    // The page gives each locked folder's id and password. With an empty one, it is left out.
    for (folder, typed) in zip(ids, form.all("folderPassword")) where !typed.isEmpty {
      try vault.perform(UnlockFolder(folder, with: Password(SecretBytes(copying: typed))))
    }
    let file = try datedFile("export", suffix: format.suffix)
    let export = try Export(as: format, options).write(to: file, from: vault)
    return [
      "file": "\(file.draft.path)", "account": export.json,
      "notices": JSON(strings: export.notices.map(\.forApp)),
      "failed": JSON(export.failures, \.forApp),
    ]
  }
}
