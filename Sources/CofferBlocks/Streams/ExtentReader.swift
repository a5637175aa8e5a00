import CofferCrypto
import CofferSystem

/// Reads a stream's sealed bytes from its extents, turning to another copy where one is damaged.
/// For one thread.
package final class ExtentReader {
  let blocks: BlockReader
  private let keys: BlockKeys
  private let capacity: Int
  private var recognized: Block?
  /// The damage met so far, whether or not another copy made up for it.
  package private(set) var damage: Set<BlockDamage> = []

  package init(_ heap: Heap, keys: BlockKeys, fromDisk: Bool = false) {
    blocks = BlockReader(heap, fromDisk: fromDisk)
    self.keys = keys
    capacity = heap.geometry.capacity
  }

  /// Copies `range` of the sealed stream to the start of `output`.
  package func read(_ range: Range<Int>, of stream: StoredStream, into output: inout [UInt8]) throws
  {
    var position = range.lowerBound
    while position < range.upperBound {
      position = try readSome(
        position..<range.upperBound, of: stream, into: &output, at: position - range.lowerBound)
    }
  }

  /// The sealed bytes of some extents, end to end.
  package func bytes(of extents: [Extent]) throws -> [UInt8] {
    var bytes = [UInt8](repeating: 0, count: extents.reduce(0) { $0 + min($1.length, capacity) })
    var filled = 0
    for extent in extents {
      let range = extent.offset..<extent.offset + extent.length
      try blocks.read(range, of: block(extent.block), into: &bytes, at: filled)
      filled += extent.length
    }
    return bytes
  }

  /// Reads as much of `range` as one extent holds, and returns where that ends.
  private func readSome(
    _ range: Range<Int>, of stream: StoredStream, into output: inout [UInt8], at offset: Int
  ) throws -> Int {
    var failure: any Error = Unauthentic()
    for extent in candidates(for: range.lowerBound, in: stream.extents) {
      let part = range.clamped(to: extent.range)
      let start = extent.offset + part.lowerBound - extent.start
      do {
        try blocks.read(
          start..<start + part.count, of: block(extent.block), into: &output, at: offset)
        return part.upperBound
      } catch let error as BlockDamage {
        damage.insert(error)
        failure = error
      }
    }
    throw failure
  }

  /// The extents that hold the byte at `position`. None is longer than a block.
  private func candidates(for position: Int, in extents: [Extent]) -> [Extent] {
    var (low, high) = (0, extents.count)
    while low < high {
      let middle = (low + high) / 2
      if extents[middle].start + capacity <= position { low = middle + 1 } else { high = middle }
    }
    return extents[low...].prefix { $0.start <= position }.filter { $0.range.contains(position) }
  }

  private func block(_ name: BlockName) throws -> Block {
    if recognized?.name != name { recognized = keys.recognize(name, as: [.data, .segment]) }
    guard let recognized else { throw BlockDamage(name, .altered) }
    return recognized
  }
}
