import CofferAgent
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
