import CofferCrypto
import CofferSystem

/// Blocks of random bytes that no key opens and nobody owns.
package enum Filler {
  /// How many a new store gets: ten, and a geometric number more whose mean is 48. With that
  /// distribution, a few more blocks are nearly as likely as the number that there would have been.
  package static func initialCount() -> Int {
    var count = 10
    while Random.number(below: 49) != 0 { count += 1 }
    return count
  }

  /// The file of one block.
  package static func bytes(for geometry: Geometry) -> [UInt8] {
    var bytes = [UInt8](repeating: 0, count: geometry.blockSize)
    Random.fill(&bytes)
    return bytes
  }

  /// Durably adds `count` blocks to the heap.
  ///
  /// - Parameter advance: Told of each block's size as it is started. It may throw to stop.
  package static func add(_ count: Int, to heap: Heap, advance: (Int) throws -> Void) throws {
    let writer = BlockWriter(heap)
    do {
      for _ in 0..<count {
        try advance(heap.geometry.blockSize)
        let name = BlockName(random: .random(), tag: .random())
        try writer.write(name, using: writer.takeBuffer()) { Random.fill(&$0.output) }
      }
      try writer.finish()
    } catch {
      // These were made here a moment ago, so they are known to be nobody's.
      writer.discard()
      throw error
    }
  }
}
