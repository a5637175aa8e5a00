internal import COpenSSL
import CofferSystem

extension ForeignSeal {
  /// Opens a box of AES-GCM that need not fit in memory, and that has `size` bytes.
  ///
  /// The tag comes last, so the result may be anything until it has ended without throwing. Up to
  /// then it must go nowhere but into a ``Spool``.
  package static func openUnchecked(aesGCM box: ByteStream, size: Int, key: SecretBytes) throws
    -> ByteStream
  {
    // GCM's counter ends there.
    guard key.count == keySize, (overhead..<(1 << 36) - 32).contains(size) else {
      throw Malformed()
    }
    let opening = GCMOpening(key: key, nonce: try box.take(nonceSize))
    let ciphertext = box.prefix(exactly: size - overhead)
    return ByteStream {
      if let part = try ciphertext.next(atMost: ByteRegion.partSize) {
        return opening.decrypt(part)[...]
      }
      guard opening.isValid(tag: try box.take(tagSize)) else { throw Unauthentic() }
      return nil
    }
  }
}

private final class GCMOpening {
  /// Made once, never freed, and safe to share between threads.
  nonisolated(unsafe) private static let gcm = OpenSSL.cipher("AES-256-GCM")

  private let context = libcrypto.EVP_CIPHER_CTX_new().orOutOfMemory

  init(key: SecretBytes, nonce: [UInt8]) {
    let status = key.withPointer {
      libcrypto.EVP_CipherInit_ex2(context, Self.gcm, $0, nonce, 0, nil)
    }
    precondition(status == 1, "libcrypto was misused")
  }

  deinit { libcrypto.EVP_CIPHER_CTX_free(context) }

  func decrypt(_ part: ArraySlice<UInt8>) -> [UInt8] {
    var (plain, count) = ([UInt8](repeating: 0, count: part.count), Int32(0))
    let status = part.withUnsafeBufferPointer {
      libcrypto.EVP_CipherUpdate(context, &plain, &count, $0.baseAddress, Int32($0.count))
    }
    precondition(status == 1, "libcrypto was misused")
    return plain
  }

  func isValid(tag: [UInt8]) -> Bool {
    var (tag, none) = (tag, Int32(0))
    return libcrypto.EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_TAG, Int32(tagSize), &tag) == 1
      && libcrypto.EVP_CipherFinal_ex(context, &tag, &none) == 1
  }
}
