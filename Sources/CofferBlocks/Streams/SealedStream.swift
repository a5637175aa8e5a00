import CofferCrypto

/// A new stream that has been sealed whole in memory, as any thread may do, and has no place yet.
package struct SealedStream: Sendable {
  /// The size of the plaintext.
  package let size: Int
  let id = Identifier.random()
  let cipher: Cipher
  let bytes: [UInt8]

  package init(_ message: ArraySlice<UInt8>, under key: Key<Role.Content>, cipher: Cipher) {
    var bytes = [UInt8](repeating: 0, count: StoredStream.sealedSize(of: message.count))
    if !message.isEmpty {
      _ = ChunkCipher(key.chunks(of: id, cipher: cipher))
        .seal(message, from: 0, endingStream: true, into: &bytes)
    }
    (size, self.cipher, self.bytes) = (message.count, cipher, bytes)
  }
}

extension ChunkCipher {
  /// Seals part of a stream, and returns how many bytes that makes.
  ///
  /// - Parameters:
  ///   - first: The index of its first chunk.
  ///   - endingStream: If not, it must be whole chunks.
  func seal(
    _ part: ArraySlice<UInt8>, from first: Int, endingStream: Bool, into output: inout [UInt8]
  )
    -> Int
  {
    let chunks = part.count / StoredStream.chunkSize + (endingStream ? 1 : 0)
    for index in 0..<chunks {
      let chunk = part.dropFirst(index * StoredStream.chunkSize).prefix(StoredStream.chunkSize)
      seal(
        chunk, index: first + index, isLast: chunk.count < StoredStream.chunkSize, into: &output,
        at: index * StoredStream.sealedChunkSize)
    }
    return part.count + chunks * tagSize
  }
}
