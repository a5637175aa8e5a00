import CofferSystem
import Testing

@testable import CofferKit

extension Vault {
  /// Stores a file, and gives what was found in it.
  @discardableResult
  func media(_ bytes: [UInt8], at path: ItemPath = "file") throws -> Media {
    try put(bytes, at: path, replacing: true)
    return try #require(try item(at: path).media)
  }

  func thumbnail(_ path: ItemPath = "file") throws -> [UInt8]? {
    try perform(GetThumbnails(of: [item(at: path).id]))[0]
  }

  func previewBytes(_ path: ItemPath = "file", range: Range<Int>? = nil) throws -> [UInt8] {
    var bytes: [UInt8] = []
    try perform(ReadPreview(of: path, range: range)) { bytes += $0 }
    return bytes
  }

  /// The titles on the timeline.
  func tiles(in folder: ItemPath = .top, favoritesOnly: Bool = false) throws -> [String] {
    try perform(ListTimeline(in: folder, favoritesOnly: favoritesOnly, range: 0..<100)).tiles.map(
      \.title)
  }
}
