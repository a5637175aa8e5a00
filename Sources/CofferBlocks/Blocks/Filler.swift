import CofferCrypto

/// Blocks of random bytes that no key opens and nobody owns.
package enum Filler {
  /// The file of one block.
  package static func bytes(for geometry: Geometry) -> [UInt8] {
    var bytes = [UInt8](repeating: 0, count: geometry.blockSize)
    Random.fill(&bytes)
    return bytes
  }
}
