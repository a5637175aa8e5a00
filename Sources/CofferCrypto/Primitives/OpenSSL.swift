internal import COpenSSL

let libcrypto = coffer_load_openssl()

/// The primitives that come from OpenSSL's libcrypto.
enum OpenSSL {
  // These are made once, never freed, and documented by OpenSSL as safe to share between threads.
  // The context is our own, so that no system setting can take away an algorithm that vaults need.
  nonisolated(unsafe) static let library = {
    // By default libcrypto frees its state at exit, under any thread that is still using it.
    _ = libcrypto.OPENSSL_init_crypto(UInt64(OPENSSL_INIT_NO_ATEXIT), nil)
    return libcrypto.OSSL_LIB_CTX_new().orOutOfMemory
  }()
  nonisolated(unsafe) private static let hkdf = libcrypto.EVP_KDF_fetch(library, "HKDF", nil)
  nonisolated(unsafe) private static let pbkdf = libcrypto.EVP_KDF_fetch(library, "PBKDF2", nil)

  static func cipher(_ name: String) -> OpaquePointer? {
    libcrypto.EVP_CIPHER_fetch(library, name, nil)
  }

  static func sha256(_ message: [UInt8]) -> [UInt8] {
    var digest = [UInt8](repeating: 0, count: 32)
    let status = libcrypto.EVP_Q_digest(
      library, "SHA256", nil, message, message.count, &digest, nil)
    precondition(status == 1, "libcrypto was misused")
    return digest
  }

  /// HKDF with SHA-256: extract, then expand.
  static func hkdfSHA256(_ key: SecretBytes, salt: [UInt8], info: [UInt8], count: Int)
    -> SecretBytes
  {
    let parameters = Parameters()
    parameters.add("key", key)
    if !salt.isEmpty { parameters.add("salt", salt) }
    if !info.isEmpty { parameters.add("info", info) }
    return (try? parameters.derive(by: hkdf, count: count)).orOutOfMemory
  }

  static func pbkdf2(
    _ password: SecretBytes, salt: [UInt8], rounds: Int, count: Int, hash: CodeHash = .sha256
  ) throws -> SecretBytes {
    let parameters = Parameters(hash)
    parameters.add("pass", password)
    parameters.add("salt", salt)
    parameters.add("iter", UInt64(rounds))
    return try parameters.derive(by: pbkdf, count: count)
  }

  /// An `OSSL_PARAM` list for a derivation. It keeps alive all that it points to.
  private final class Parameters {
    private var list: [OSSL_PARAM] = []
    private var copies: [UnsafeMutableRawPointer] = []
    private var secrets: [SecretBytes] = []

    init(_ hash: CodeHash = .sha256) {
      let name = Array(hash.rawValue.utf8)
      add("digest", name + [0], count: name.count, type: OSSL_PARAM_UTF8_STRING)
    }

    deinit { for copy in copies { copy.deallocate() } }

    func add(_ name: StaticString, _ secret: SecretBytes) {
      secrets.append(secret)
      secret.withPointer { add(name, at: $0, count: secret.count, type: OSSL_PARAM_OCTET_STRING) }
    }

    func add(_ name: StaticString, _ bytes: [UInt8]) {
      add(name, bytes, count: bytes.count, type: OSSL_PARAM_OCTET_STRING)
    }

    func add(_ name: StaticString, _ number: UInt64) {
      add(
        name, withUnsafeBytes(of: number, Array.init), count: 8, type: OSSL_PARAM_UNSIGNED_INTEGER)
    }

    func derive(by kdf: OpaquePointer?, count: Int) throws -> SecretBytes {
      let context = libcrypto.EVP_KDF_CTX_new(kdf).orOutOfMemory
      defer { libcrypto.EVP_KDF_CTX_free(context) }
      return try withExtendedLifetime(self) {
        try SecretBytes.derived(count: count) {
          libcrypto.EVP_KDF_derive(context, $0, count, list + [OSSL_PARAM()]) == 1
        }
      }
    }

    private func add(_ name: StaticString, _ bytes: [UInt8], count: Int, type: Int32) {
      let copy = UnsafeMutableRawPointer.allocate(byteCount: bytes.count + 1, alignment: 8)
      copy.copyMemory(from: bytes, byteCount: bytes.count)
      copies.append(copy)
      add(name, at: copy, count: count, type: type)
    }

    private func add(_ name: StaticString, at data: UnsafeRawPointer, count: Int, type: Int32) {
      list.append(
        OSSL_PARAM(
          key: UnsafeRawPointer(name.utf8Start).assumingMemoryBound(to: CChar.self),
          data_type: UInt32(type), data: UnsafeMutableRawPointer(mutating: data), data_size: count,
          return_size: -1))
    }
  }
}

/// SHA-256 with the processor's own instructions, which pay off for more than a few kilobytes.
package func bulkSHA256(_ message: [UInt8]) -> [UInt8] { OpenSSL.sha256(message) }
