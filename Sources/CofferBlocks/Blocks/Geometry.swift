import CofferCrypto
import CofferSystem

/// The size of a store's blocks, and how they divide into pages.
package struct Geometry: Hashable, Sendable {
  package static let standard = Geometry(checked: 1 << 20)

  package let blockSize: Int

  /// Nil unless the size is a power of two from 4 KiB to 16 MiB.
  package init?(blockSize: Int) {
    guard blockSize.nonzeroBitCount == 1, (4 << 10...16 << 20).contains(blockSize) else {
      return nil
    }
    self.init(checked: blockSize)
  }

  private init(checked blockSize: Int) { self.blockSize = blockSize }

  /// The size of a page on disk, its tag included.
  var pageSize: Int { min(blockSize, 64 << 10) }
  var pageCapacity: Int { pageSize - tagSize }
  var pageCount: Int { blockSize / pageSize }

  /// How many bytes a block holds.
  package var capacity: Int { pageCount * pageCapacity }

  /// Seals a full payload, page by page, as `block`.
  func seal(_ payload: [UInt8], as block: Block, into output: inout [UInt8]) {
    let pages = block.pages
    for index in 0..<pageCount {
      pages.seal(
        payload[index * pageCapacity..<(index + 1) * pageCapacity], index: index,
        isLast: index == pageCount - 1, into: &output, at: index * pageSize)
    }
  }
}
