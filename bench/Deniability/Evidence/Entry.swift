import CofferSystem

/// A file or a folder on a seized disk.
struct Entry {
  /// What `statx`, FIEMAP and `readdir` show.
  enum Attribute: Int, CaseIterable {
    case birth, change, access, modification, inode, links, size, sectors, mode, flags
    case address, extents, extentFlags
    /// Where it comes in its folder, and the `d_off` there.
    case position, cookie

    static let times = [birth, change, access, modification]
  }

  /// From the device's folder, such as `store/room`.
  var path: [String]
  let isFolder: Bool
  /// Of a block or a spare, if it was read.
  var content: Content?
  private var values = [Double](repeating: 0, count: Attribute.allCases.count)

  init(path: [String], isFolder: Bool) { (self.path, self.isFolder) = (path, isFolder) }

  subscript(attribute: Attribute) -> Double {
    get { values[attribute.rawValue] }
    set { values[attribute.rawValue] = newValue }
  }

  var name: String { path[path.count - 1] }
  var folder: ArraySlice<String> { path.dropLast() }

  var isBlock: Bool { name.utf8.count == 64 && path[0] == "store" && folder.last?.isHex == true }
  var isSpare: Bool { folder.last == "spare" }

  /// Its path, with a star for each part that differs from store to store.
  var pattern: String {
    path.map { $0.split(separator: "-").map { $0.isHex ? "*" : $0 }.joined(separator: "-") }
      .joined(separator: "/")
  }
}

/// A block's bytes, and what is worked out from them alone.
struct Content {
  let bytes: [UInt8]
  let statistics: ByteStatistics
  let landmarks: [UInt64]

  init(_ bytes: [UInt8]) {
    self.bytes = bytes
    statistics = ByteStatistics(bytes)
    landmarks = ByteStatistics.landmarks(in: bytes)
  }
}

extension StringProtocol {
  fileprivate var isHex: Bool { utf8.allSatisfy { 48...57 ~= $0 || 97...102 ~= $0 } }
}
