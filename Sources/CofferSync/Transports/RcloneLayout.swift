import CofferModel

/// What is known of a remote's folders, and the only way to make more. For one thread at a time,
/// since two runs of rclone that both miss a folder would both make it.
struct RcloneLayout {
  /// As last listed.
  private(set) var headers: [RemoteFile] = []

  private let rclone: Rclone
  private var folders: Set<String> = []
  /// Nil until it is needed, since asking takes a run of rclone.
  private var equalNames: Bool?
  private var isPlaceChecked = false
  private var merger: DuplicateMerger { DuplicateMerger(rclone: rclone) }

  init(_ rclone: Rclone) { self.rclone = rclone }

  mutating func allowsEqualNames() throws -> Bool {
    let answer = try equalNames ?? rclone.allowsEqualNames()
    equalNames = answer
    return answer
  }

  mutating func makePlace() throws {
    try rclone.run(["mkdir"], [rclone.place])
    isPlaceChecked = false
    _ = try mergePlace()
  }

  /// The remote's files, each of which its path leads to.
  mutating func list() throws -> [RemoteFile] {
    var listing = try merger.settledListing()
    // What is missing may be in a second folder with the remote's name.
    if try (listing.headers.isEmpty || !listing.hasBlocks) && mergePlace() {
      listing = try merger.settledListing()
    }
    (headers, folders) = (listing.headers, listing.folders)
    return listing.files
  }

  /// The same at the top alone.
  mutating func listTop() throws -> [RemoteFile] {
    let listing = try rclone.list(rclone.top, depth: 1)
    guard !listing.duplicates.contains(where: RcloneListing.isCoffers) else {
      return try list().filter(\.isAtTop)
    }
    headers = listing.headers
    return listing.files
  }

  /// Sees to it that there is just one of each folder that these files go into.
  mutating func makeFolders(for paths: [String]) throws {
    if try mergePlace() { _ = try list() }
    let needed = paths.compactMap { path in path.lastIndex(of: "/").map { String(path[...$0]) } }
    let missing = Set(needed).subtracting(folders)
    guard !missing.isEmpty else { return }
    let staging = try StagingFolder()
    for folder in missing { try staging.addFolder(folder.split(separator: "/")) }
    try rclone.upload(staging, options: ["--create-empty-src-dirs"])
    folders.formUnion(missing)
    // Another device may have made them at the same moment.
    if try rclone.list(rclone.place, depth: 2).duplicates.contains(where: RcloneListing.isCoffers) {
      _ = try list()
    }
  }

  /// Returns whether there was anything to merge.
  private mutating func mergePlace() throws -> Bool {
    guard !isPlaceChecked, try allowsEqualNames() else { return false }
    let isMerged = try merger.mergePlace()
    isPlaceChecked = true
    return isMerged
  }
}
