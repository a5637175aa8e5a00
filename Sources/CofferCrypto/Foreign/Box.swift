internal import CSodium
import CofferSystem

/// One side of NaCl's `crypto_box`: X25519, XSalsa20 and Poly1305. Browsers' extensions speak it,
/// and no vault depends on it. The nonces are the caller's to keep unique.
package struct Box: Sendable {
  package static let nonceSize = Sodium.nonceSize

  private let key: SecretBytes

  /// Agrees on a key with `peer`, by a key pair that is made for this alone.
  package static func answering(_ peer: [UInt8]) throws -> (box: Box, publicKey: [UInt8]) {
    let secret = SecretBytes.random(count: keySize)
    guard peer.count == keySize,
      let key = try? SecretBytes.derived(
        count: keySize,
        by: { key in secret.withPointer { crypto_box_beforenm(key, peer, $0) == 0 } })
    else { throw Unauthentic() }
    return (Box(key: key), try Sodium.x25519(secret).withCopy { $0.map(\.self) })
  }

  private init(key: SecretBytes) { self.key = key }

  package func seal(_ message: [UInt8], nonce: [UInt8]) -> [UInt8] {
    precondition(nonce.count == Self.nonceSize)
    var sealed = [UInt8](repeating: 0, count: tagSize + message.count)
    _ = key.withPointer {
      crypto_box_easy_afternm(&sealed, message, UInt64(message.count), nonce, $0)
    }
    return sealed
  }

  package func open(_ sealed: [UInt8], nonce: [UInt8]) throws -> [UInt8] {
    guard nonce.count == Self.nonceSize, sealed.count > tagSize else { throw Unauthentic() }
    var message = [UInt8](repeating: 0, count: sealed.count - tagSize)
    let status = key.withPointer {
      crypto_box_open_easy_afternm(&message, sealed, UInt64(sealed.count), nonce, $0)
    }
    guard status == 0 else { throw Unauthentic() }
    return message
  }

  /// For the process that this one is about to become.
  package func handOver(to writer: inout ByteWriter) { key.withCopy { writer.raw($0) } }

  package init(handedOverBy reader: inout ByteReader) throws {
    key = SecretBytes(copying: try reader.raw(keySize))
  }
}
