internal import CGcrypt

/// AES-256-GCM, from libgcrypt.
final class GcryptAESGCM: AEAD {
  /// libgcrypt is the faster with the processor's AES. Without that it may look up tables by secret
  /// bytes, where libcrypto uses vector instructions. In FIPS mode it refuses some of this work.
  static let isSuitable =
    Sodium.hasHardwareAES && libgcrypt.gcry_check_version(nil) != nil
    && !coffer_gcrypt_is_in_fips_mode()

  private let key: SecretBytes
  private lazy var gcm = Gcrypt(GCRY_CIPHER_AES256, GCRY_CIPHER_MODE_GCM, key: key).orOutOfMemory
  private lazy var ctr = Gcrypt(GCRY_CIPHER_AES256, GCRY_CIPHER_MODE_CTR, key: key).orOutOfMemory

  init(key: SecretBytes) { self.key = key }

  func seal(
    _ message: UnsafeRawBufferPointer, nonce: [UInt8], associated: [UInt8],
    into sealed: UnsafeMutableRawBufferPointer
  ) {
    precondition(sealed.count == message.count + tagSize)
    start(nonce, associated)
    gcm.encrypt(message, into: sealed)
    let tag = sealed.baseAddress?.advanced(by: message.count)
    Gcrypt.require(libgcrypt.gcry_cipher_gettag(gcm.handle, tag, tagSize))
  }

  func open(
    _ sealed: UnsafeRawBufferPointer, nonce: [UInt8], associated: [UInt8],
    into message: UnsafeMutableRawBufferPointer
  ) throws {
    precondition(sealed.count == message.count + tagSize)
    start(nonce, associated)
    gcm.decrypt(UnsafeRawBufferPointer(rebasing: sealed[..<message.count]), into: message)
    let tag = sealed.baseAddress?.advanced(by: message.count)
    guard libgcrypt.gcry_cipher_checktag(gcm.handle, tag, tagSize) == 0 else {
      message.initializeMemory(as: UInt8.self, repeating: 0)
      throw Unauthentic()
    }
  }

  func decryptUnchecked(
    _ ciphertext: UnsafeRawBufferPointer, nonce: [UInt8], into output: UnsafeMutableRawBufferPointer
  ) {
    precondition(ciphertext.count == output.count)
    let counter = Cipher.aes256GCM.firstCounter(for: nonce)
    Gcrypt.require(libgcrypt.gcry_cipher_setctr(ctr.handle, counter, counter.count))
    ctr.decrypt(ciphertext, into: output)
  }

  private func start(_ nonce: [UInt8], _ associated: [UInt8]) {
    precondition(nonce.count == 12)
    gcm.start(iv: nonce)
    Gcrypt.require(libgcrypt.gcry_cipher_authenticate(gcm.handle, associated, associated.count))
  }
}
