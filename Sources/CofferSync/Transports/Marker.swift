import CofferBlocks
import CofferSystem

/// A small file at the top of a remote that names a root there, so that a sync finds the roots
/// without listing their folders, which grow with the vault. It is a hint, and proves nothing.
enum Marker {
  /// Some storage takes no empty file.
  static let contents = [UInt8(ascii: "\n")]
  private static let prefix = "root-"

  /// - Parameter root: Its first copy.
  static func path(of root: BlockName) -> String { "\(prefix)\(root)" }

  /// What follows the name is ignored, as file-sync tools add to that of a copy in conflict.
  static func root(leading path: String) -> BlockName? {
    guard path.utf8.starts(with: prefix.utf8),
      !path.utf8.contains(where: { $0 == .slash || $0 < 0x20 })
    else { return nil }
    return BlockName(fileName: Array(path.utf8.dropFirst(prefix.utf8.count).prefix(64)))
  }
}
