import CofferSystem

/// What the app's server shares with its pages, which never send it. By it a page knows its server
/// from whatever takes the port later. `app/core/secret.js` is the other side.
package struct PageSecret: Sendable, BinaryCoded {
  private enum Root {}

  private let key: Key<Root>

  package init() { key = .random() }

  /// For the one page that the invitation leads to.
  package var text: String { key.bytes.withCopy { $0.hex } }

  /// What only a holder of the secret can say to a page's challenge.
  package func answer(to challenge: [UInt8]) -> [UInt8] {
    let answer: Key<Root> = key.derive("app-answer-v1", salt: challenge)
    return answer.bytes.withCopy { $0.map(\.self) }
  }

  /// Opens what a page has sealed for one request to `path`, under a random `salt`.
  package func open(_ sealed: [UInt8], salt: [UInt8], path: String) throws -> [UInt8] {
    let once: Key<Role.Chunks> = key.derive("app-request-v1", Array(path.utf8), salt: salt)
    var message = [UInt8](repeating: 0, count: max(0, sealed.count - tagSize))
    try ChunkCipher(ChunkKey(key: once, cipher: .aes256GCM))
      .open(sealed[...], index: 0, isLast: false, into: &message, at: 0)
    return message
  }

  /// For the process that the server is about to become.
  package func write(to writer: inout ByteWriter) { key.bytes.withCopy { writer.raw($0) } }

  package init(from reader: inout ByteReader) throws {
    key = Key(bytes: SecretBytes(copying: try reader.raw(keySize)))
  }
}
