internal import COpenSSL

/// The primitives that come from OpenSSL's libcrypto.
enum OpenSSL {
  // These are made once, never freed, and documented by OpenSSL as safe to share between threads.
  // The context is our own, so that no system setting can take away an algorithm that vaults need.
  nonisolated(unsafe) static let library = {
    // By default libcrypto frees its state at exit, under any thread that is still using it.
    OPENSSL_init_crypto(UInt64(OPENSSL_INIT_NO_ATEXIT), nil)
    return OSSL_LIB_CTX_new().orOutOfMemory
  }()
  nonisolated(unsafe) private static let hkdf = EVP_KDF_fetch(library, "HKDF", nil)
  nonisolated(unsafe) private static let pbkdf = EVP_KDF_fetch(library, "PBKDF2", nil)
  nonisolated(unsafe) private static let gcm = EVP_CIPHER_fetch(library, "AES-256-GCM", nil)
  nonisolated(unsafe) private static let chacha = EVP_CIPHER_fetch(
    library, "ChaCha20-Poly1305", nil)

  nonisolated(unsafe) private static let ctr = EVP_CIPHER_fetch(library, "AES-256-CTR", nil)
  nonisolated(unsafe) private static let chacha20 = EVP_CIPHER_fetch(library, "ChaCha20", nil)

  /// Decrypts what ``AEAD`` sealed, without its tag, and so without any check.
  static func decryptUnchecked(
    _ ciphertext: UnsafeRawBufferPointer, _ cipher: Cipher, key: SecretBytes, nonce: [UInt8],
    into output: UnsafeMutableRawBufferPointer
  ) {
    precondition(ciphertext.count == output.count && nonce.count == 12)
    let context = EVP_CIPHER_CTX_new().orOutOfMemory
    defer { EVP_CIPHER_CTX_free(context) }
    // GCM's counter follows the nonce and starts at 2. RFC 8439's precedes it and starts at 1.
    let (stream, start) =
      cipher == .aes256GCM ? (ctr, nonce + [0, 0, 0, 2]) : (chacha20, [1, 0, 0, 0] + nonce)
    var count: Int32 = 0
    let isDone =
      key.withPointer { EVP_CipherInit_ex2(context, stream, $0, start, 0, nil) } == 1
      && EVP_CipherUpdate(
        context, output.bytePointer, &count, ciphertext.bytePointer, Int32(output.count)) == 1
    precondition(isDone, "libcrypto was misused")
  }

  static func sha256(_ message: [UInt8]) -> [UInt8] {
    var digest = [UInt8](repeating: 0, count: 32)
    let status = EVP_Q_digest(library, "SHA256", nil, message, message.count, &digest, nil)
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
      let context = EVP_KDF_CTX_new(kdf).orOutOfMemory
      defer { EVP_KDF_CTX_free(context) }
      return try withExtendedLifetime(self) {
        try SecretBytes.derived(count: count) {
          EVP_KDF_derive(context, $0, count, list + [OSSL_PARAM()]) == 1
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

  /// An AEAD with a 96-bit nonce, keyed once for any number of messages. For one thread.
  final class AEAD {
    private let context = EVP_CIPHER_CTX_new().orOutOfMemory

    init(_ cipher: Cipher, key: SecretBytes) {
      let algorithm = cipher == .aes256GCM ? gcm : chacha
      key.withPointer { require(EVP_CipherInit_ex2(context, algorithm, $0, nil, 1, nil)) }
    }

    deinit { EVP_CIPHER_CTX_free(context) }

    /// Writes the ciphertext and then the tag to `sealed`.
    func seal(
      _ message: UnsafeRawBufferPointer, nonce: [UInt8], associated: [UInt8] = [],
      into sealed: UnsafeMutableRawBufferPointer
    ) {
      precondition(sealed.count == message.count + tagSize)
      run(encrypting: true, nonce, associated, from: message, to: sealed)
      var none: Int32 = 0
      require(EVP_CipherFinal_ex(context, sealed.bytePointer, &none))
      let tag = sealed.baseAddress?.advanced(by: message.count)
      require(EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_GET_TAG, Int32(tagSize), tag))
    }

    /// Writes the plaintext to `message`, or zeros if it throws.
    func open(
      _ sealed: UnsafeRawBufferPointer, nonce: [UInt8], associated: [UInt8] = [],
      into message: UnsafeMutableRawBufferPointer
    ) throws {
      precondition(sealed.count == message.count + tagSize)
      let ciphertext = UnsafeRawBufferPointer(rebasing: sealed[..<message.count])
      run(encrypting: false, nonce, associated, from: ciphertext, to: message)
      var tag = Array(sealed[message.count...])
      require(EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_TAG, Int32(tagSize), &tag))
      var none: Int32 = 0
      guard EVP_CipherFinal_ex(context, &tag, &none) == 1 else {
        message.initializeMemory(as: UInt8.self, repeating: 0)
        throw Unauthentic()
      }
    }

    private func run(
      encrypting: Bool, _ nonce: [UInt8], _ associated: [UInt8], from input: UnsafeRawBufferPointer,
      to output: UnsafeMutableRawBufferPointer
    ) {
      precondition(nonce.count == 12)
      require(EVP_CipherInit_ex2(context, nil, nil, nonce, encrypting ? 1 : 0, nil))
      var count: Int32 = 0
      if !associated.isEmpty {
        require(EVP_CipherUpdate(context, nil, &count, associated, Int32(associated.count)))
      }
      if !input.isEmpty {
        require(
          EVP_CipherUpdate(
            context, output.bytePointer, &count, input.bytePointer, Int32(input.count)))
      }
    }

    private func require(_ status: Int32) { precondition(status == 1, "libcrypto was misused") }
  }
}

/// SHA-256 with the processor's own instructions, which pay off for more than a few kilobytes.
package func bulkSHA256(_ message: [UInt8]) -> [UInt8] { OpenSSL.sha256(message) }
