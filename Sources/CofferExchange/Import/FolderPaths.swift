import CofferSystem

/// The paths of folders of which each has a `uuid` and a `title`, and names its parent.
struct FolderPaths {
  /// As for nested JSON.
  private static let depthLimit = 128

  private let folders: [String: (title: String, parent: String?)]

  init(_ list: [JSON], parent: String) {
    let pairs = list.compactMap { folder in
      folder["uuid"].text?.nonEmpty.map { ($0, (folder["title"].text ?? "", folder[parent].text)) }
    }
    folders = Dictionary(pairs) { first, _ in first }
  }

  /// Empty for the top, and for a folder that the export lacks.
  subscript(id: String?) -> [String] {
    var (names, seen, next) = ([String](), Set<String>(), id)
    while let id = next, let folder = folders[id], names.count < Self.depthLimit,
      seen.insert(id).inserted
    {
      names.append(folder.title)
      next = folder.parent
    }
    return names.reversed()
  }
}
