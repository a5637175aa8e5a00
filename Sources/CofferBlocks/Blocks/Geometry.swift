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

  /// The file of a slot or a root: its message after its length, and zeros.
  package func seal(message: [UInt8], as block: Block) -> [UInt8] {
    var payload = [UInt8](repeating: 0, count: capacity)
    payload.overwrite(at: 0, with: ByteWriter.encode { $0.word(UInt64(message.count)) }[...])
    payload.overwrite(at: 8, with: message[...])
    var sealed = [UInt8](repeating: 0, count: blockSize)
    seal(payload, as: block, into: &sealed)
    return sealed
  }

  /// Whether `bytes` are the file of `block`, with every page as it was sealed.
  package func isSound(_ bytes: [UInt8], as block: Block) -> Bool {
    countSoundPages(of: bytes, as: block) == pageCount
  }

  package func countSoundPages(of bytes: [UInt8], as block: Block) -> Int {
    guard bytes.count == blockSize else { return 0 }
    let pages = block.pages
    var page = [UInt8](repeating: 0, count: pageCapacity)
    return (0..<pageCount).count { index in
      let sealed = bytes[index * pageSize..<(index + 1) * pageSize]
      let isLast = index == pageCount - 1
      return (try? pages.open(sealed, index: index, isLast: isLast, into: &page, at: 0)) != nil
    }
  }
}
