internal import COpenSSL

/// Either cipher, from libcrypto.
final class OpenSSLAEAD: AEAD {
  // These are made once, never freed, and documented by OpenSSL as safe to share between threads.
  nonisolated(unsafe) private static let gcm = OpenSSL.cipher("AES-256-GCM")
  nonisolated(unsafe) private static let ctr = OpenSSL.cipher("AES-256-CTR")
  nonisolated(unsafe) private static let chachaPoly = OpenSSL.cipher("ChaCha20-Poly1305")
  nonisolated(unsafe) private static let chacha = OpenSSL.cipher("ChaCha20")

  private let cipher: Cipher
  private let key: SecretBytes
  private let context = libcrypto.EVP_CIPHER_CTX_new().orOutOfMemory

  init(_ cipher: Cipher, key: SecretBytes) {
    (self.cipher, self.key) = (cipher, key)
    let algorithm = cipher == .aes256GCM ? Self.gcm : Self.chachaPoly
    key.withPointer { require(libcrypto.EVP_CipherInit_ex2(context, algorithm, $0, nil, 1, nil)) }
  }

  deinit { libcrypto.EVP_CIPHER_CTX_free(context) }

  func seal(
    _ message: UnsafeRawBufferPointer, nonce: [UInt8], associated: [UInt8],
    into sealed: UnsafeMutableRawBufferPointer
  ) {
    precondition(sealed.count == message.count + tagSize)
    run(encrypting: true, nonce, associated, from: message, to: sealed)
    var none: Int32 = 0
    require(libcrypto.EVP_CipherFinal_ex(context, sealed.bytePointer, &none))
    let tag = sealed.baseAddress?.advanced(by: message.count)
    require(libcrypto.EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_GET_TAG, Int32(tagSize), tag))
  }

  func open(
    _ sealed: UnsafeRawBufferPointer, nonce: [UInt8], associated: [UInt8],
    into message: UnsafeMutableRawBufferPointer
  ) throws {
    precondition(sealed.count == message.count + tagSize)
    let ciphertext = UnsafeRawBufferPointer(rebasing: sealed[..<message.count])
    run(encrypting: false, nonce, associated, from: ciphertext, to: message)
    var tag = Array(sealed[message.count...])
    require(libcrypto.EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_TAG, Int32(tagSize), &tag))
    var none: Int32 = 0
    guard libcrypto.EVP_CipherFinal_ex(context, &tag, &none) == 1 else {
      message.initializeMemory(as: UInt8.self, repeating: 0)
      throw Unauthentic()
    }
  }

  func decryptUnchecked(
    _ ciphertext: UnsafeRawBufferPointer, nonce: [UInt8], into output: UnsafeMutableRawBufferPointer
  ) {
    precondition(ciphertext.count == output.count)
    let stream = libcrypto.EVP_CIPHER_CTX_new().orOutOfMemory
    defer { libcrypto.EVP_CIPHER_CTX_free(stream) }
    let algorithm = cipher == .aes256GCM ? Self.ctr : Self.chacha
    let counter = cipher.firstCounter(for: nonce)
    key.withPointer {
      require(libcrypto.EVP_CipherInit_ex2(stream, algorithm, $0, counter, 0, nil))
    }
    var count: Int32 = 0
    require(
      libcrypto.EVP_CipherUpdate(
        stream, output.bytePointer, &count, ciphertext.bytePointer, Int32(output.count)))
  }

  private func run(
    encrypting: Bool, _ nonce: [UInt8], _ associated: [UInt8], from input: UnsafeRawBufferPointer,
    to output: UnsafeMutableRawBufferPointer
  ) {
    precondition(nonce.count == 12)
    require(libcrypto.EVP_CipherInit_ex2(context, nil, nil, nonce, encrypting ? 1 : 0, nil))
    var count: Int32 = 0
    if !associated.isEmpty {
      require(libcrypto.EVP_CipherUpdate(context, nil, &count, associated, Int32(associated.count)))
    }
    if !input.isEmpty {
      require(
        libcrypto.EVP_CipherUpdate(
          context, output.bytePointer, &count, input.bytePointer, Int32(input.count)))
    }
  }

  private func require(_ status: Int32) { precondition(status == 1, "libcrypto was misused") }
}
