import CofferBlocks
import CofferSystem

/// A few kilobytes that stand for a set of blocks of any size. Given a later set, they tell exactly
/// how the two differ, or else that the difference is too large.
///
/// It is an invertible Bloom lookup table. The ``BlockName/prefix`` of each block is XORed into one
/// cell of each of four rows, with a check beside it. XORing in the later set cancels what the two
/// share. A cell whose check then fits holds just one block, and taking that out frees other cells.
package struct BlockSketch: Equatable, Sendable {
  /// In prefixes.
  package struct Difference: Equatable {
    package var added: Set<UInt64> = []
    package var dropped: Set<UInt64> = []
  }

  private struct Cell: Equatable {
    var prefix: UInt64 = 0
    var check: UInt64 = 0
  }

  private static let rows = 4

  private var cells: [Cell]

  /// With blocks of 1 MiB it takes 8 KiB, and tells of up to about 350 blocks.
  package init(of names: Set<BlockName>, _ geometry: Geometry) {
    cells = Array(repeating: Cell(), count: Self.rows * max(16, geometry.blockSize >> 13))
    for name in names { toggle(name.prefix) }
  }

  /// Nil if too many blocks differ.
  package func difference(to names: Set<BlockName>) -> Difference? {
    let prefixes = Set(names.map(\.prefix))
    // A block could otherwise hide behind another.
    guard prefixes.count == names.count else { return nil }
    var (rest, difference) = (self, Difference())
    for prefix in prefixes { rest.toggle(prefix) }
    // Each block that is taken out empties a cell for good.
    for _ in cells.indices {
      guard let lone = rest.cells.first(where: { $0.check == Self.mix($0.prefix, 0) }) else {
        break
      }
      rest.toggle(lone.prefix)
      if prefixes.contains(lone.prefix) {
        difference.added.insert(lone.prefix)
      } else {
        difference.dropped.insert(lone.prefix)
      }
    }
    return rest.cells.allSatisfy { $0 == Cell() } ? difference : nil
  }

  private mutating func toggle(_ prefix: UInt64) {
    let (width, check) = (cells.count / Self.rows, Self.mix(prefix, 0))
    for row in 0..<Self.rows {
      let index = row * width + Int(Self.mix(prefix, row + 1) % UInt64(width))
      cells[index].prefix ^= prefix
      cells[index].check ^= check
    }
  }

  /// Output `index` of SplitMix64. Names are random and the sketch is sealed, so this needs no key:
  /// only that XOR does not pass through it.
  private static func mix(_ seed: UInt64, _ index: Int) -> UInt64 {
    var word = seed &+ UInt64(index + 1) &* 0x9e37_79b9_7f4a_7c15
    word = (word ^ word >> 30) &* 0xbf58_476d_1ce4_e5b9
    word = (word ^ word >> 27) &* 0x94d0_49bb_1331_11eb
    return word ^ word >> 31
  }
}

extension BlockSketch: BinaryCoded {
  package init(from reader: inout ByteReader) throws {
    cells = try reader.list { Cell(prefix: try $0.word(), check: try $0.word()) }
    guard !cells.isEmpty, cells.count.isMultiple(of: Self.rows) else { throw Malformed() }
  }

  package func write(to writer: inout ByteWriter) {
    writer.list(cells) {
      $0.word($1.prefix)
      $0.word($1.check)
    }
  }
}
