import CofferModel
import CofferSystem

extension ExportFormat {
  static let bitwarden = ExportFormat("bitwarden", suffix: "json") { exporter in
    let files = try exporter.bitwardenFiles()
    guard files.count == 1 || exporter.options.furtherFiles != nil else {
      throw CofferError(
        .invalid,
        "It is more than Bitwarden imports at once, so it takes \(files.count) files.",
        remedy: .exportToFiles
      )
    }
    for (index, file) in files.enumerated() {
      if index > 0, let draft = try exporter.options.furtherFiles?.next() {
        try exporter.continueWriting(in: draft)
      }
      try exporter.write(file)
    }
  }
}

extension Exporter {
  fileprivate func bitwardenFiles() throws -> [BitwardenFiles.File] {
    var entries: [(folder: BitwardenFolder?, parts: [JSON])] = []
    try each(keeping: [.history, .emptyFolders]) { item in
      let names = item.type == .folder ? item.folder + [item.title] : item.folder
      if names.contains(where: { $0.contains("/") }) {
        omit("slashes in folders' names, which split them", of: item)
      }
      let folder = names.isEmpty ? nil : BitwardenFolder(names.joined(separator: "/"))
      guard item.type == .folder else {
        return entries.append((folder, BitwardenCipher.parts(of: item, in: folder, self)))
      }
      if folder?.isShortened == true { omit("the ends of empty folders' long paths", of: item) }
      entries.append((folder, []))
    }
    // In this order, few folders are spread over two files.
    entries.sort { $0.folder?.path ?? "" < $1.folder?.path ?? "" }
    var dealt = BitwardenFiles()
    for (folder, parts) in entries { dealt.add(parts, in: folder) }
    return dealt.files
  }

  fileprivate func write(_ file: BitwardenFiles.File) throws {
    try write(#"{"encrypted": false, "items": ["#)
    for (index, item) in file.items.enumerated() {
      try write(index == 0 ? "\n  " : ",\n  ")
      try write(item.bytes)
    }
    let folders = file.folders.values.sorted { $0.path < $1.path }.map(\.json)
    try write("\n], \"folders\": ".utf8 + JSON.array(folders).bytes + "}\n".utf8)
  }
}
