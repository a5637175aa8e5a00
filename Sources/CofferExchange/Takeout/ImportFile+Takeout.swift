import CofferCodecs
import CofferModel
import CofferSystem

extension ZipArchive.PackedFile {
  /// The names of the folders above it, and its own.
  package var names: [Name] {
    path.utf8.split(separator: .slash).map { Name(Array($0)) }.filter { $0 != "." }
  }
}

extension ImportFile {
  /// Whether it is a ZIP archive or a folder with something of Google Photos in it.
  package var holdsTakeoutPictures: Bool {
    if let folder { return Self.holdsTakeoutPictures(folder, depth: 4) }
    return entries.contains { entry in
      let names = entry.names
      return TakeoutNames.isSign(names)
        || names.count == 4 && names[0] == "Takeout" && TakeoutNames.isPicture(names[3])
    }
  }

  /// The same, or one of the other ZIP archives that came with such a one.
  package var isPartOfTakeout: Bool {
    entries.first?.names.first == "Takeout" || holdsTakeoutPictures
  }

  private static func holdsTakeoutPictures(_ folder: FilePath, depth: Int) -> Bool {
    let names = ((try? DiskFiles().list(folder)) ?? []).map { Name($0) }
    if names.contains(where: { TakeoutNames.isSign([Name(folder.name), $0]) }) { return true }
    return depth > 0
      && names.contains { name in
        let inner = folder.appending(name.bytes)
        return (try? DiskFiles().status(of: inner, followingLinks: false))?.kind == .folder
          && holdsTakeoutPictures(inner, depth: depth - 1)
      }
  }
}
