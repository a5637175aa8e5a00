import CofferSystem

/// Deals items and folders out to files, each of which Bitwarden's server takes in one import.
struct BitwardenFiles {
  struct File {
    fileprivate(set) var items: [JSON] = []
    /// By their ids.
    fileprivate(set) var folders: [String: BitwardenFolder] = [:]
    fileprivate var weight = 0
  }

  private static let itemLimit = 7000
  /// The server takes 2,000. The folder that a person chooses to import into is one of them.
  private static let folderLimit = 1999
  /// A request to ASP.NET may have 30,000,000 bytes, of which the folders can take over 2,000,000.
  private static let weightLimit = 27_000_000

  private(set) var files = [File()]
  /// The ids of the folders that are in any file. Each import makes its folders anew, so one is
  /// listed again only for the sake of an item in it.
  private var listed: Set<String> = []

  /// Adds the parts of one item, to one file if that can hold them. With none, it adds the folder.
  mutating func add(_ parts: [JSON], in folder: BitwardenFolder?) {
    for above in folder?.ancestors ?? [] { add(empty: above) }
    if let folder, parts.isEmpty { return add(empty: folder) }
    let weights = parts.map(BitwardenLimit.weight)
    makeRoom(forItems: parts.count, weight: weights.reduce(0, +), in: folder)
    for (part, weight) in zip(parts, weights) {
      makeRoom(forItems: 1, weight: weight, in: folder)
      files[last].items.append(part)
      files[last].weight += weight
      if let folder { list(folder) }
    }
  }

  private var last: Int { files.count - 1 }

  private mutating func add(empty folder: BitwardenFolder) {
    guard !listed.contains(folder.id) else { return }
    makeRoom(forItems: 0, weight: 0, in: folder)
    list(folder)
  }

  private mutating func list(_ folder: BitwardenFolder) {
    files[last].folders[folder.id] = folder
    listed.insert(folder.id)
  }

  private mutating func makeRoom(forItems count: Int, weight: Int, in folder: BitwardenFolder?) {
    let file = files[last]
    let needsFolder = folder.map { file.folders[$0.id] == nil } ?? false
    let lacksFolder = needsFolder && file.folders.count == Self.folderLimit
    let isFull =
      file.items.count + count > Self.itemLimit || file.weight + weight > Self.weightLimit
    if lacksFolder || isFull && !file.items.isEmpty { files.append(File()) }
  }
}
