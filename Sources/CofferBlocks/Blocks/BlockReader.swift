import CofferCrypto
import CofferSystem

/// A block that cannot be read as it was written.
package struct BlockDamage: Error, Hashable, Sendable {
  package enum Cause: String, Sendable {
    case missing = "is missing"
    case wrongSize = "has the wrong size"
    case altered = "has been altered"
    case unreadable = "cannot be read from the disk"
  }

  package let name: BlockName
  package let cause: Cause

  package init(_ name: BlockName, _ cause: Cause) {
    self.name = name
    self.cause = cause
  }

  /// Runs a file operation on a block, and tells damage from faults such as a lack of rights.
  static func watching<Result>(_ name: BlockName, _ body: () throws -> Result) throws -> Result {
    do { return try body() } catch let error as SystemError where error.isDamage {
      throw BlockDamage(name, error.isMissing ? .missing : .unreadable)
    }
  }
}

/// Reads blocks a page at a time, so that damage to one page spares the rest. It keeps the last
/// block open and the last page opened. For one thread.
package final class BlockReader {
  private let heap: Heap
  private let geometry: Geometry
  private let fromDisk: Bool
  private var current: (name: BlockName, file: any ReadableFile, pages: ChunkCipher)?
  private var openPage: Int?
  /// False only while all that is read goes on to be opened as a stream's chunks.
  var checksTags = true {
    didSet { if checksTags && !oldValue { openPage = nil } }
  }
  private var sealed: [UInt8]
  private var page: [UInt8]

  /// - Parameter fromDisk: Whether to pass by the page cache, to learn what the disk holds.
  package init(_ heap: Heap, fromDisk: Bool = false) {
    self.heap = heap
    self.fromDisk = fromDisk
    geometry = heap.geometry
    sealed = [UInt8](repeating: 0, count: geometry.pageSize)
    page = [UInt8](repeating: 0, count: geometry.pageCapacity)
  }

  /// Copies `range` of the block's payload to `output` at `offset`.
  func read(_ range: Range<Int>, of block: Block, into output: inout [UInt8], at offset: Int) throws
  {
    guard range.upperBound <= geometry.capacity else { throw BlockDamage(block.name, .altered) }
    var position = range.lowerBound
    while position < range.upperBound {
      let (index, start) = position.quotientAndRemainder(dividingBy: geometry.pageCapacity)
      let count = min(geometry.pageCapacity - start, range.upperBound - position)
      try load(page: index, of: block)
      output.overwrite(at: offset + position - range.lowerBound, with: page[start..<start + count])
      position += count
    }
  }

  /// The message in a slot or a root.
  package func message(in block: Block) throws -> [UInt8] {
    var length = [UInt8](repeating: 0, count: 8)
    try read(0..<8, of: block, into: &length, at: 0)
    var reader = ByteReader(length[...])
    guard let count = Int(exactly: try reader.word()), count <= heap.messageLimit else {
      throw BlockDamage(block.name, .altered)
    }
    var message = [UInt8](repeating: 0, count: count)
    try read(8..<8 + count, of: block, into: &message, at: 0)
    return message
  }

  /// Checks every byte of the block, its padding included.
  package func check(_ block: Block) throws {
    try heap.checkSize(of: block.name)
    for index in 0..<geometry.pageCount { try load(page: index, of: block) }
  }

  private func load(page index: Int, of block: Block) throws {
    if current?.name == block.name && openPage == index { return }
    openPage = nil
    try BlockDamage.watching(block.name) {
      let (_, file, pages) = try open(block)
      let count = try file.read(into: &sealed, sealed.indices, at: index * geometry.pageSize)
      guard count == sealed.count else { throw BlockDamage(block.name, .wrongSize) }
      let isLast = index == geometry.pageCount - 1
      guard checksTags else {
        return pages.openUnauthenticated(sealed[...], index: index, isLast: isLast, into: &page)
      }
      do {
        try pages.open(sealed[...], index: index, isLast: isLast, into: &page, at: 0)
      } catch {
        throw BlockDamage(block.name, .altered)
      }
    }
    openPage = index
  }

  private func open(_ block: Block) throws -> (BlockName, any ReadableFile, ChunkCipher) {
    if let current, current.name == block.name { return current }
    let opened = (block.name, try heap.open(block.name), block.pages)
    if fromDisk { opened.1.evict() }
    current = opened
    return opened
  }
}
