import CofferCatalog
import CofferExchange
import CofferLedger
import CofferSystem

/// A folder, with what its JSON files make of it.
struct TakeoutFolder {
  struct Album {
    let name: Name
    /// The file that shows it to be an album.
    let source: PictureFolder.File
  }

  var files: PictureFolder
  let album: Album?
  /// Whether it is a Takeout's at all.
  let isGoogles: Bool

  /// - Parameters:
  ///   - isBesideYears: Whether the folder that holds it has a year's folder too.
  ///   - isWhole: Whether nothing more is to come. An album may have no file of its own, but that
  ///     shows only then.
  init(_ files: PictureFolder, isBesideYears: Bool, isWhole: Bool, reader: SidecarReader) throws {
    self.files = files
    let named = files.json.filter { TakeoutNames.isSidecar($0.name) }
    let proof = try named.first { try reader.sidecar($0) != nil }
    // The archive and the trash have names in more languages than are known here, and a person may
    // give an album one of those.
    func ordinarySidecar() throws -> PictureFolder.File? {
      try named.first { try reader.sidecar($0).map { !$0.isArchived && !$0.isTrashed } ?? false }
    }
    let mayBeAlbum = (proof != nil || isBesideYears) && !TakeoutNames.isYearFolder(files.title)
    var album = try mayBeAlbum ? Self.album(describedIn: files, reader: reader) : nil
    if TakeoutNames.isNeverAnAlbum(files.title) {
      if try album != nil && ordinarySidecar() == nil { album = nil }
    } else if album == nil, isBesideYears, isWhole {
      album = try ordinarySidecar().map { Album(name: files.title, source: $0) }
    }
    self.album = album
    isGoogles = proof != nil || album != nil || TakeoutNames.isYearFolder(files.title)
  }

  /// The folder's own name may be cut short, and has `_` for many marks.
  private static func album(describedIn files: PictureFolder, reader: SidecarReader) throws
    -> Album?
  {
    for file in files.json where !FileName(file.name).stem.contains(UInt8(ascii: ".")) {
      guard case .album(let title)? = try reader.json(file) else { continue }
      let isUsable = !title.allSatisfy(\.isWhitespace) && title.utf8.count <= Change.nameLimit
      return Album(name: isUsable ? Name(title) : files.title, source: file)
    }
    return nil
  }

  /// For each picture, its JSON sidecar.
  func sidecars(reader: SidecarReader) throws -> [PictureFolder.File?] {
    let (pictures, json) = (files.pictures, files.json)
    let matcher = TakeoutMatcher(sidecars: json.map(\.name)) { try reader.sidecar(json[$0])?.title }
    let found = try matcher.match(pictures.map(\.name)) { index in
      guard let facts = pictures[index].entry.shot?.facts, facts.format.kind == .film else {
        return FileName.hasEnding(pictures[index].name, "mp")
      }
      return facts.milliseconds <= Self.longestMotion
    }
    return found.map { $0.map { json[$0] } }
  }

  private static let longestMotion = 10_000
}

extension TakeoutFolder {
  /// Some folders, in groups that are side by side. In each the albums come last.
  ///
  /// - Parameter withSiblings: Whether to add those beside them that seem to be a Takeout's.
  static func groups(
    of paths: Set<ItemPath>, in tree: Tree, withSiblings: Bool, isWhole: Bool, reader: SidecarReader
  ) throws -> [[TakeoutFolder]] {
    let byParent = Dictionary(grouping: paths) { $0.names.isEmpty ? ItemPath?.none : $0.parent }
    return try byParent.map { parent, own in
      let inside = parent.map { tree.children(of: tree.folders(at: $0)) } ?? []
      let titles = Set(inside.filter { $0.isFolder && tree.isLive($0) }.map(\.title))
      var folders = own.map { PictureFolder(at: $0, in: tree) }
      if withSiblings, let parent, folders.contains(where: \.hasTakeoutNames) {
        folders += titles.map { parent.appending($0) }.filter { !paths.contains($0) }
          .map { PictureFolder(at: $0, in: tree) }.filter(\.hasTakeoutNames)
      }
      let isBesideYears = titles.contains(where: TakeoutNames.isYearFolder)
      let all = try folders.sorted { $0.title < $1.title }.map {
        try TakeoutFolder($0, isBesideYears: isBesideYears, isWhole: isWhole, reader: reader)
      }
      return all.filter { $0.album == nil } + all.filter { $0.album != nil }
    }
  }
}
