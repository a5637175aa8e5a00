import CofferBlocks
import CofferModel

/// What `rclone lsf` printed. A folder's path ends in a slash.
struct RcloneListing {
  /// How many levels a remote has: `blocks/3f/3f09…`.
  static let wholeDepth = 3
  /// Size, path and id. rclone writes a tab in a name as a symbol, but an id may have one.
  static let format = ["--format=spi", "--separator=\t", "--dir-slash"]

  private(set) var files: [RemoteFile] = []
  private(set) var folders: Set<String> = []
  /// The paths that lead to more than one file, or to more than one folder.
  private(set) var duplicates: Set<String> = []

  init(_ output: [UInt8]) {
    var ids: [String: ArraySlice<UInt8>] = [:]
    for line in output.split(separator: UInt8(ascii: "\n")) {
      let parts = line.split(
        separator: UInt8(ascii: "\t"), maxSplits: 2, omittingEmptySubsequences: false)
      guard parts.count == 3, let size = Int(String(decoding: parts[0], as: UTF8.self)),
        let path = String(validating: parts[1], as: UTF8.self)
      else { continue }
      if let known = ids.updateValue(parts[2], forKey: path), known != parts[2] {
        duplicates.insert(path)
      }
      if path.hasSuffix("/") {
        folders.insert(path)
      } else if size >= 0 {
        files.append(RemoteFile(path: path, size: size))
      }
    }
  }

  var headers: [RemoteFile] { files.filter { HeaderFiles.name(leading: $0.path) != nil } }

  var hasBlocks: Bool { files.contains { BlockName(leading: $0.path) != nil } }

  /// Whether a path from the top of a remote is one that Coffer makes.
  static func isCoffers(_ path: String) -> Bool {
    guard path.hasSuffix("/") else {
      return BlockName(leading: path) != nil || HeaderFiles.name(leading: path) != nil
        || Marker.root(leading: path) != nil
    }
    let names = path.split(separator: "/")
    guard names.first == Heap.folderName[...] else { return false }
    return names.count == 1
      || names.count == 2 && names[1].count == 2 && names[1].allSatisfy(\.isHexDigit)
  }
}
