import CofferCrypto

/// A short stream that is sealed, by any thread, and has yet to be given a place in blocks.
package struct SealedStream: Sendable {
  let id = Identifier.random()
  let cipher: Cipher
  package let size: Int
  private(set) var bytes: [UInt8]

  package init(_ plain: ArraySlice<UInt8>, under key: Key<Role.Content>, cipher: Cipher) {
    (self.cipher, size) = (cipher, plain.count)
    // As with any stream, an empty one has no chunk.
    bytes = [UInt8](repeating: 0, count: size == 0 ? 0 : StoredStream.sealedSize(of: size))
    guard size > 0 else { return }
    _ = Self.seal(
      plain, from: 0, isEnd: true, key: key.chunks(of: id, cipher: cipher), into: &bytes)
  }

  /// Seals a stream's chunks from the one numbered `first`. Returns how many bytes that made.
  static func seal(
    _ plain: ArraySlice<UInt8>, from first: Int, isEnd: Bool, key: ChunkKey,
    into output: inout [UInt8]
  ) -> Int {
    let cipher = ChunkCipher(key)
    let chunks = plain.count / StoredStream.chunkSize + (isEnd ? 1 : 0)
    for index in 0..<chunks {
      let chunk = plain.dropFirst(index * StoredStream.chunkSize).prefix(StoredStream.chunkSize)
      cipher.seal(
        chunk, index: first + index, isLast: chunk.count < StoredStream.chunkSize, into: &output,
        at: index * StoredStream.sealedChunkSize)
    }
    return plain.count + chunks * tagSize
  }
}
