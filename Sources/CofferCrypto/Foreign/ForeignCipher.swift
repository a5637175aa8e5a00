internal import CGcrypt
internal import COpenSSL
internal import CSodium
import CofferSystem

/// The ciphers of other programs' files, each with a key of 32 bytes. None of them authenticates,
/// and no vault depends on them.
package enum ForeignCipher: Sendable {
  /// In CBC mode, with PKCS #7 padding.
  case aes, twofish
  case chacha20, salsa20

  package var ivSize: Int { self == .chacha20 ? 12 : self == .salsa20 ? 8 : 16 }

  /// Throws ``Unauthentic`` if the padding is wrong, as it mostly is under a wrong key.
  package func decrypt(_ sealed: ArraySlice<UInt8>, key: SecretBytes, iv: [UInt8]) throws -> [UInt8]
  {
    guard ivSize == 16 else { return try mask(sealed, key: key, iv: iv, at: 0) }
    var bytes = try decryptBlocks(sealed, key: key, iv: iv)
    guard let last = bytes.last, (1...16).contains(last),
      bytes.suffix(Int(last)).allSatisfy({ $0 == last })
    else { throw Unauthentic() }
    bytes.removeLast(Int(last))
    return bytes
  }

  /// The same, a part at a time. Only its end shows whether the padding is right.
  package func decrypt(_ sealed: ByteStream, key: SecretBytes, iv: [UInt8]) -> ByteStream {
    var (iv, offset, carried) = (iv, 0, [UInt8]())
    return ByteStream {
      guard let part = try sealed.next(atMost: ByteRegion.partSize) else { return nil }
      guard ivSize == 16 else {
        defer { offset += part.count }
        return try mask(part, key: key, iv: iv, at: offset)[...]
      }
      let all = carried + part
      guard try !sealed.isAtEnd else { return try decrypt(all[...], key: key, iv: iv)[...] }
      // In CBC, each block is the IV of the next.
      let blocks = all.dropLast(all.count % 16)
      let plain = try decryptBlocks(blocks, key: key, iv: iv)
      (iv, carried) = (blocks.isEmpty ? iv : Array(blocks.suffix(16)), all.suffix(all.count % 16))
      return plain[...]
    }
  }

  /// The first `count` bytes, a multiple of 16, with no regard to what follows them.
  package func decrypt(
    first count: Int, of sealed: ArraySlice<UInt8>, key: SecretBytes, iv: [UInt8]
  ) throws -> [UInt8] {
    try ivSize == 16
      ? decryptBlocks(sealed.prefix(count), key: key, iv: iv)
      : mask(sealed.prefix(count), key: key, iv: iv, at: 0)
  }

  /// With ``aes``. Whoever stores the result must authenticate it.
  package static func encryptWithAES(_ plain: [UInt8], key: SecretBytes, iv: [UInt8]) throws
    -> [UInt8]
  {
    guard key.count == keySize, iv.count == 16 else { throw Malformed() }
    let padding = 16 - plain.count % 16
    var blocks = plain + repeatElement(UInt8(padding), count: padding)
    OpenSSL.aesCBC(&blocks, key: key, iv: iv, encrypting: true)
    return blocks
  }

  /// For a stream cipher: the bytes, exclusive-or the key stream from `offset` on.
  package func mask(_ bytes: ArraySlice<UInt8>, key: SecretBytes, iv: [UInt8], at offset: Int)
    throws -> [UInt8]
  {
    guard key.count == keySize, iv.count == ivSize, ivSize != 16 else { throw Malformed() }
    guard self != .chacha20 || (offset + bytes.count) / 64 < UInt32.max else {
      throw Unsupported(description: "ChaCha20 ends at 256 GiB. Choose AES for it.")
    }
    startSodium()
    let input = [UInt8](repeating: 0, count: offset % 64) + bytes
    var output = [UInt8](repeating: 0, count: input.count)
    let (count, block) = (UInt64(input.count), offset / 64)
    _ = key.withPointer {
      self == .chacha20
        ? crypto_stream_chacha20_ietf_xor_ic(&output, input, count, iv, UInt32(block), $0)
        : crypto_stream_salsa20_xor_ic(&output, input, count, iv, UInt64(block), $0)
    }
    output.removeFirst(offset % 64)
    return output
  }

  private func decryptBlocks(_ sealed: ArraySlice<UInt8>, key: SecretBytes, iv: [UInt8]) throws
    -> [UInt8]
  {
    guard key.count == keySize, iv.count == 16, sealed.count.isMultiple(of: 16) else {
      throw Malformed()
    }
    var bytes = Array(sealed)
    if self == .aes {
      OpenSSL.aesCBC(&bytes, key: key, iv: iv, encrypting: false)
    } else if let twofish = Gcrypt(GCRY_CIPHER_TWOFISH, GCRY_CIPHER_MODE_CBC, key: key) {
      twofish.start(iv: iv)
      bytes.withUnsafeMutableBytes { twofish.decrypt(UnsafeRawBufferPointer($0), into: $0) }
    } else {
      throw Unsupported(
        description: "This system's policy forbids Twofish. Save the file with AES, then try again."
      )
    }
    return bytes
  }
}

extension OpenSSL {
  nonisolated(unsafe) private static let cbc = cipher("AES-256-CBC")

  /// Whole blocks, in place.
  static func aesCBC(_ blocks: inout [UInt8], key: SecretBytes, iv: [UInt8], encrypting: Bool) {
    let context = libcrypto.EVP_CIPHER_CTX_new().orOutOfMemory
    defer { libcrypto.EVP_CIPHER_CTX_free(context) }
    var isDone =
      key.withPointer {
        libcrypto.EVP_CipherInit_ex2(context, cbc, $0, iv, encrypting ? 1 : 0, nil)
      } == 1
      && libcrypto.EVP_CIPHER_CTX_set_padding(context, 0) == 1
    blocks.withUnsafeMutableBufferPointer { whole in
      for start in stride(from: 0, to: whole.count, by: 1 << 30) {
        var count = Int32(min(1 << 30, whole.count - start))
        let part = whole.baseAddress?.advanced(by: start)
        isDone = isDone && libcrypto.EVP_CipherUpdate(context, part, &count, part, count) == 1
      }
    }
    precondition(isDone, "libcrypto was misused")
  }
}

extension CodeHash {
  /// Whether `tag` is the HMAC of `message`. It compares in constant time.
  package func isValid(_ tag: [UInt8], for message: [UInt8], key: SecretBytes) -> Bool {
    Sodium.equal(hmac(message, key: key), tag)
  }

  /// The hash of secrets and of bytes, one after another.
  package func key(_ before: [UInt8] = [], _ secret: SecretBytes, _ after: [UInt8] = [])
    -> SecretBytes
  {
    var input = secret.withCopy { before + $0 + after }
    var hash = digest(input)
    defer {
      input.wipe()
      hash.wipe()
    }
    return SecretBytes(copying: hash)
  }
}
