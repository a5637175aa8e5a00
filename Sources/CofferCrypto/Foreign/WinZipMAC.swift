internal import COpenSSL
import CofferSystem

extension ForeignSeal {
  /// Checks the MAC of a ZIP entry of `size` bytes under WinZip's AES: a salt of half a key, two
  /// bytes that check the password, the ciphertext, and ten bytes of its HMAC.
  package static func isAuthentic(
    winZip stored: ByteStream, size: Int, keySize: Int, password: SecretBytes
  ) throws -> Bool {
    let sealedSize = size - keySize / 2 - 12
    guard sealedSize >= 0 else { return false }
    let keys = try OpenSSL.pbkdf2(
      password, salt: stored.take(keySize / 2), rounds: 1000, count: 2 * keySize, hash: .sha1)
    let key = keys.withCopy { SecretBytes(copying: $0[keySize...]) }
    _ = try stored.take(2)
    let tag = try OpenSSL.hmacSHA1(stored.prefix(exactly: sealedSize), key: key)
    return Sodium.equal(Array(tag.prefix(10)), try stored.take(10))
  }
}

extension OpenSSL {
  nonisolated(unsafe) private static let hmac = libcrypto.EVP_MAC_fetch(library, "HMAC", nil)

  fileprivate static func hmacSHA1(_ message: ByteStream, key: SecretBytes) throws -> [UInt8] {
    let context = libcrypto.EVP_MAC_CTX_new(hmac).orOutOfMemory
    defer { libcrypto.EVP_MAC_CTX_free(context) }
    var isDone = "digest".withCString { name in
      "SHA1".withCString { hash in
        // libcrypto only reads the value, whatever its signature says.
        let parameters = [
          libcrypto.OSSL_PARAM_construct_utf8_string(name, UnsafeMutablePointer(mutating: hash), 0),
          libcrypto.OSSL_PARAM_construct_end(),
        ]
        return key.withPointer { libcrypto.EVP_MAC_init(context, $0, key.count, parameters) } == 1
      }
    }
    try message.forEachPart { part in
      let status = part.withUnsafeBufferPointer {
        libcrypto.EVP_MAC_update(context, $0.baseAddress, $0.count)
      }
      isDone = isDone && status == 1
    }
    var tag = [UInt8](repeating: 0, count: 20)
    isDone = isDone && libcrypto.EVP_MAC_final(context, &tag, nil, 20) == 1
    precondition(isDone, "libcrypto was misused")
    return tag
  }
}
