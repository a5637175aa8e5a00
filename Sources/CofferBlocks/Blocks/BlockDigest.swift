import CofferCrypto
import CofferSystem

/// The SHA-256 of a block's file. Whoever has had a block's key can seal other bytes under its name,
/// and this tells them from the ones that were written.
package struct BlockDigest: Hashable, Comparable, Sendable, BinaryCoded {
  /// The ``BlockName/prefix`` of the block.
  package let block: UInt64
  private let hash: [UInt8]

  package init(of name: BlockName, bytes: [UInt8]) {
    (block, hash) = (name.prefix, bulkSHA256(bytes))
  }

  package init(from reader: inout ByteReader) throws {
    (block, hash) = (try reader.word(), Array(try reader.raw(32)))
  }

  package func write(to writer: inout ByteWriter) {
    writer.word(block)
    writer.raw(hash)
  }

  package static func < (a: Self, b: Self) -> Bool {
    a.block == b.block ? a.hash.lexicographicallyPrecedes(b.hash) : a.block < b.block
  }
}

/// The digests that a ledger has of its blocks.
package struct BlockDigests: Sendable {
  private var byBlock: [UInt64: [BlockDigest]]

  package init(_ digests: [BlockDigest] = []) {
    byBlock = Dictionary(grouping: digests, by: \.block)
  }

  /// Takes in those of the blocks that it has none of.
  package mutating func add(_ other: BlockDigests) {
    byBlock.merge(other.byBlock) { own, _ in own }
  }

  package func covers(_ name: BlockName) -> Bool { byBlock[name.prefix] != nil }

  /// Whether `bytes` have a digest that is noted for the block, or none is noted.
  package func admits(_ bytes: [UInt8], as name: BlockName) -> Bool {
    byBlock[name.prefix]?.contains(BlockDigest(of: name, bytes: bytes)) ?? true
  }
}
