import CofferCrypto
import CofferSystem

/// Blocks of random bytes that a store gives up when its disk is full, so that a purge can still be
/// committed. Their names follow from the header, so they are nobody's, and tell of no vault.
package struct Reserve: Sendable {
  /// Two roots, and three segments with their copies.
  package static let standardCount = 8

  package let names: [BlockName]
  private let heap: Heap

  package init(of header: Header, count: Int, in heap: Heap) {
    self.heap = heap.placed(.outside)
    names = (0..<count).map { index in
      let hash = sha256(Array("reserve-v1".utf8) + header.salt + [UInt8(index)])
      return BlockName(
        random: Identifier(bytes: Array(hash.prefix(16))),
        tag: Identifier(bytes: Array(hash.suffix(16))))
    }
  }

  /// Writes those that are missing, as far as there is room.
  package func fill() throws {
    for name in names where try !heap.contains(name) {
      do {
        try heap.install { try $0(name, Filler.bytes(for: heap.geometry)) }
      } catch let error as SystemError where error.isOutOfSpace { return }
    }
  }

  /// Returns whether there were any.
  package func release() throws -> Bool {
    let present = try names.filter(heap.contains)
    try heap.remove(present, durably: true)
    return !present.isEmpty
  }
}
