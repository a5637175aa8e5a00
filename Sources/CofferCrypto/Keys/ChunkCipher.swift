import CofferSystem

/// Seals and opens the chunks of one stream, or the pages of one block. For one thread.
///
/// The nonce is the chunk's index and whether it is the last, so chunks cannot be reordered or cut
/// off. That is safe because the key belongs to this one stream or block, which is written once.
package struct ChunkCipher {
  private let aead: any AEAD

  package init(_ key: ChunkKey) { aead = key.cipher.keyed(with: key.key.bytes) }

  /// Writes the sealed chunk, ``tagSize`` bytes longer, to `output` at `offset`.
  package func seal(
    _ chunk: ArraySlice<UInt8>, index: Int, isLast: Bool, into output: inout [UInt8], at offset: Int
  ) {
    let range = offset..<offset + chunk.count + tagSize
    chunk.withUnsafeBytes { plain in
      output.withUnsafeMutableBytes {
        aead.seal(
          plain, nonce: Self.nonce(index, isLast), associated: [], into: .init(rebasing: $0[range]))
      }
    }
  }

  /// Writes the opened chunk, ``tagSize`` bytes shorter, to `output` at `offset`.
  package func open(
    _ chunk: ArraySlice<UInt8>, index: Int, isLast: Bool, into output: inout [UInt8], at offset: Int
  ) throws {
    guard chunk.count >= tagSize else { throw Unauthentic() }
    let range = offset..<offset + chunk.count - tagSize
    try chunk.withUnsafeBytes { sealed in
      try output.withUnsafeMutableBytes {
        try aead.open(
          sealed, nonce: Self.nonce(index, isLast), associated: [], into: .init(rebasing: $0[range])
        )
      }
    }
  }

  /// Decrypts a chunk into all of `output` and ignores its tag, in a third of the time.
  ///
  /// The result may be anything. It is only for a chunk that holds other sealed chunks, and must go
  /// nowhere but into ``open(_:index:isLast:into:at:)``, which then vouches for every byte.
  package func openUnauthenticated(
    _ chunk: ArraySlice<UInt8>, index: Int, isLast: Bool, into output: inout [UInt8]
  ) {
    chunk.dropLast(tagSize).withUnsafeBytes { sealed in
      output.withUnsafeMutableBytes {
        aead.decryptUnchecked(sealed, nonce: Self.nonce(index, isLast), into: $0)
      }
    }
  }

  private static func nonce(_ index: Int, _ isLast: Bool) -> [UInt8] {
    ByteWriter.encode {
      $0.raw([0, 0, 0])
      $0.word(UInt64(index))
      $0.flag(isLast)
    }
  }
}

/// The key of one stream or one block, with its cipher.
package struct ChunkKey: Sendable {
  let key: Key<Role.Chunks>
  let cipher: Cipher
}
