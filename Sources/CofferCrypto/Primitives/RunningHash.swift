internal import COpenSSL

/// SHA-256 of bytes that come a part at a time. For one thread.
package final class RunningHash {
  /// Made once, never freed, and safe to share between threads.
  nonisolated(unsafe) private static let sha256 = libcrypto.EVP_MD_fetch(
    OpenSSL.library, "SHA256", nil)

  private let context = libcrypto.EVP_MD_CTX_new().orOutOfMemory

  package init() {
    let status = libcrypto.EVP_DigestInit_ex2(context, Self.sha256, nil)
    precondition(status == 1, "libcrypto was misused")
  }

  deinit { libcrypto.EVP_MD_CTX_free(context) }

  package func add(_ bytes: ArraySlice<UInt8>) {
    let status = bytes.withUnsafeBytes {
      libcrypto.EVP_DigestUpdate(context, $0.baseAddress, $0.count)
    }
    precondition(status == 1, "libcrypto was misused")
  }

  /// Nothing may be added after this.
  package func finish() -> [UInt8] {
    var digest = [UInt8](repeating: 0, count: 32)
    let status = libcrypto.EVP_DigestFinal_ex(context, &digest, nil)
    precondition(status == 1, "libcrypto was misused")
    return digest
  }
}
