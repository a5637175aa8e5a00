internal import CBotan
internal import COpenSSL
internal import CSodium
import CofferSystem

/// The ciphers with which `ssh-keygen` protects a key's file, by OpenSSH's names. No vault depends
/// on them.
package enum OpenSSHCipher: String, CaseIterable, Sendable {
  case tripleDES = "3des-cbc"
  case aes128CBC = "aes128-cbc"
  case aes192CBC = "aes192-cbc"
  case aes256CBC = "aes256-cbc"
  case aes128CTR = "aes128-ctr"
  case aes192CTR = "aes192-ctr"
  case aes256CTR = "aes256-ctr"
  case aes128GCM = "aes128-gcm@openssh.com"
  case aes256GCM = "aes256-gcm@openssh.com"
  case chachaPoly = "chacha20-poly1305@openssh.com"

  package struct LibraryMissing: Error {}

  package var blockSize: Int { self == .tripleDES || self == .chachaPoly ? 8 : 16 }
  package var tagSize: Int { [.aes128GCM, .aes256GCM, .chachaPoly].contains(self) ? 16 : 0 }

  /// The key and then the IV, by bcrypt_pbkdf, which neither libsodium nor OpenSSL has.
  package func keyAndIV(from passphrase: SecretBytes, salt: [UInt8], rounds: Int) throws
    -> SecretBytes
  {
    // Botan would measure an empty passphrase with strlen, and OpenSSH takes none.
    guard passphrase.count > 0 else { throw Unauthentic() }
    guard let hash = coffer_botan_load() else { throw LibraryMissing() }
    let count = parameters.keySize + parameters.ivSize
    return try SecretBytes.derived(count: count) { output in
      passphrase.withCString {
        hash("Bcrypt-PBKDF", rounds, 0, 0, output, count, $0, passphrase.count, salt, salt.count)
      } == 0
    }
  }

  /// Throws ``Unauthentic`` if the cipher has a tag, and that is wrong.
  package func decrypt(_ sealed: [UInt8], tag: [UInt8], keyAndIV: SecretBytes) throws -> SecretBytes
  {
    guard sealed.count.isMultiple(of: blockSize), tag.count == tagSize else { throw Malformed() }
    guard self == .chachaPoly else {
      return try run(SecretBytes(copying: sealed), tag: tag, keyAndIV, encrypting: false)
    }
    // OpenSSH's PROTOCOL.chacha20poly1305, for a packet numbered zero that has no length before it.
    let (nonce, count) = ([UInt8](repeating: 0, count: 8), UInt64(sealed.count))
    return try keyAndIV.withPointer { key in
      let tagKey = try SecretBytes.derived(count: 32) {
        crypto_stream_chacha20($0, 32, nonce, key) == 0
      }
      let status = tagKey.withPointer { crypto_onetimeauth_poly1305_verify(tag, sealed, count, $0) }
      guard status == 0 else { throw Unauthentic() }
      return try SecretBytes.derived(count: sealed.count) {
        crypto_stream_chacha20_xor_ic($0, sealed, count, nonce, 1, key) == 0
      }
    }
  }

  /// With ``aes256CTR``, as `ssh-keygen` does unless it is told otherwise.
  package static func encrypt(_ plain: SecretBytes, keyAndIV: SecretBytes) throws -> [UInt8] {
    try aes256CTR.run(plain, tag: [], keyAndIV, encrypting: true).withCopy { $0.map(\.self) }
  }

  private var parameters: (name: String, keySize: Int, ivSize: Int) {
    switch self {
    case .tripleDES: ("DES-EDE3-CBC", 24, 8)
    case .aes128CBC: ("AES-128-CBC", 16, 16)
    case .aes192CBC: ("AES-192-CBC", 24, 16)
    case .aes256CBC: ("AES-256-CBC", 32, 16)
    case .aes128CTR: ("AES-128-CTR", 16, 16)
    case .aes192CTR: ("AES-192-CTR", 24, 16)
    case .aes256CTR: ("AES-256-CTR", 32, 16)
    case .aes128GCM: ("AES-128-GCM", 16, 12)
    case .aes256GCM: ("AES-256-GCM", 32, 12)
    case .chachaPoly: ("ChaCha20", 64, 0)
    }
  }

  private func run(_ input: SecretBytes, tag: [UInt8], _ keyAndIV: SecretBytes, encrypting: Bool)
    throws -> SecretBytes
  {
    let (name, keySize, ivSize) = parameters
    precondition(keyAndIV.count == keySize + ivSize)
    let cipher = OpenSSL.cipher(name).orOutOfMemory
    defer { libcrypto.EVP_CIPHER_free(cipher) }
    let context = libcrypto.EVP_CIPHER_CTX_new().orOutOfMemory
    defer { libcrypto.EVP_CIPHER_CTX_free(context) }
    try OpenSSL.check(
      keyAndIV.withPointer {
        libcrypto.EVP_CipherInit_ex2(context, cipher, $0, $0 + keySize, encrypting ? 1 : 0, nil)
      })
    try OpenSSL.check(libcrypto.EVP_CIPHER_CTX_set_padding(context, 0))
    var tag = tag
    if !tag.isEmpty {
      try OpenSSL.check(
        libcrypto.EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_TAG, Int32(tag.count), &tag))
    }
    return try SecretBytes(capacity: input.count) { output in
      var count: Int32 = 0
      try OpenSSL.check(
        input.withPointer {
          libcrypto.EVP_CipherUpdate(context, output.bytePointer, &count, $0, Int32(input.count))
        })
      // With whole blocks and no padding, this writes nothing.
      guard libcrypto.EVP_CipherFinal_ex(context, output.bytePointer, &count) == 1 else {
        throw Unauthentic()
      }
      return input.count
    }
  }
}
