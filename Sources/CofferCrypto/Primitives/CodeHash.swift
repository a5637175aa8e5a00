internal import COpenSSL

/// The hashes that one-time codes are made with. No vault depends on them.
package enum CodeHash: String, CaseIterable, Sendable {
  case sha1 = "SHA1"
  case sha256 = "SHA256"
  case sha512 = "SHA512"

  package func hmac(_ message: [UInt8], key: SecretBytes) -> [UInt8] {
    var (tag, count) = ([UInt8](repeating: 0, count: Int(EVP_MAX_MD_SIZE)), 0)
    let isDone = key.withPointer {
      libcrypto.EVP_Q_mac(
        OpenSSL.library, "HMAC", nil, rawValue, nil, $0, key.count, message, message.count, &tag,
        Int(EVP_MAX_MD_SIZE), &count) != nil
    }
    precondition(isDone, "libcrypto was misused")
    return Array(tag[..<count])
  }

  package func digest(_ message: [UInt8]) -> [UInt8] {
    var (digest, count) = ([UInt8](repeating: 0, count: Int(EVP_MAX_MD_SIZE)), 0)
    let status = libcrypto.EVP_Q_digest(
      OpenSSL.library, rawValue, nil, message, message.count, &digest, &count)
    precondition(status == 1, "libcrypto was misused")
    return Array(digest[..<count])
  }
}
