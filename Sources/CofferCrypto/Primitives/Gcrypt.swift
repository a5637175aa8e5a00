internal import CGcrypt

let libgcrypt = {
  let library = coffer_load_gcrypt()
  // This sets it up, and leaves its secure memory for libsecret to set up if that is loaded too.
  _ = library.gcry_check_version(nil)
  return library
}()

/// One of libgcrypt's ciphers in one mode, with a key that is wiped when it goes. For one thread.
final class Gcrypt {
  let handle: gcry_cipher_hd_t

  /// Nil if the system's policy forbids that cipher.
  init?(_ cipher: gcry_cipher_algos, _ mode: gcry_cipher_modes, key: SecretBytes) {
    var opened: gcry_cipher_hd_t?
    guard libgcrypt.gcry_cipher_open(&opened, Int32(cipher.rawValue), Int32(mode.rawValue), 0) == 0
    else { return nil }
    handle = opened.orOutOfMemory
    key.withPointer { Self.require(libgcrypt.gcry_cipher_setkey(handle, $0, key.count)) }
  }

  deinit { libgcrypt.gcry_cipher_close(handle) }

  /// Forgets all but the key, and starts a message.
  func start(iv: [UInt8]) {
    Self.require(libgcrypt.gcry_cipher_ctl(handle, Int32(GCRYCTL_RESET.rawValue), nil, 0))
    Self.require(libgcrypt.gcry_cipher_setiv(handle, iv, iv.count))
  }

  func encrypt(_ input: UnsafeRawBufferPointer, into output: UnsafeMutableRawBufferPointer) {
    Self.require(
      libgcrypt.gcry_cipher_encrypt(
        handle, output.baseAddress, input.count, input.baseAddress, input.count))
  }

  func decrypt(_ input: UnsafeRawBufferPointer, into output: UnsafeMutableRawBufferPointer) {
    Self.require(
      libgcrypt.gcry_cipher_decrypt(
        handle, output.baseAddress, input.count, input.baseAddress, input.count))
  }

  static func require(_ error: gcry_error_t) { precondition(error == 0, "libgcrypt was misused") }
}
