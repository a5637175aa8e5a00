internal import CArgon2
internal import COpenSSL
import CofferSystem

private let libargon2 = coffer_load_argon2()

/// What another program's file asks for, and is not done. With a message for the person.
package struct Unsupported: Error, CustomStringConvertible {
  package let description: String
}

/// The ways in which other programs turn a password into a key of 32 bytes. No vault depends on
/// them. Costs come from files, so each is checked against a ceiling before any work is done.
package enum ForeignKey {
  package enum Argon2: Sendable { case d, id }

  package static func pbkdf2(_ password: SecretBytes, salt: [UInt8], rounds: Int, hash: CodeHash)
    throws -> SecretBytes
  {
    try require((1...100_000_000).contains(rounds), "PBKDF2 may have 1 to 100,000,000 rounds")
    return try OpenSSL.pbkdf2(password, salt: salt, rounds: rounds, count: keySize, hash: hash)
  }

  package static func argon2(
    _ variant: Argon2, _ password: SecretBytes, salt: [UInt8], kibibytes: Int, passes: Int,
    lanes: Int, version: Int = 0x13
  ) throws -> SecretBytes {
    try require(
      (1...1024).contains(lanes) && (8 * lanes...4 << 20).contains(kibibytes)
        && (1...(128 << 20) / kibibytes).contains(passes) && (8...1024).contains(salt.count)
        && [0x10, 0x13].contains(version),
      "Argon2 may take at most 4 GiB of memory, 128 GiB over all its passes, and 1,024 lanes")
    var salt = salt
    return try SecretBytes.derived(count: keySize) { key in
      password.withPointer { text in
        salt.withUnsafeMutableBufferPointer { salt in
          var context = argon2_context()
          (context.out, context.outlen) = (key, UInt32(keySize))
          (context.pwd, context.pwdlen) = (.init(mutating: text), UInt32(password.count))
          (context.salt, context.saltlen) = (salt.baseAddress, UInt32(salt.count))
          (context.t_cost, context.m_cost) = (UInt32(passes), UInt32(kibibytes))
          // A thread is started for each slice of each lane, which pays only if slices are large.
          context.threads = UInt32(kibibytes / lanes < 1024 ? 1 : min(lanes, coreCount))
          (context.lanes, context.version) = (UInt32(lanes), UInt32(version))
          return libargon2.argon2_ctx(&context, variant == .d ? Argon2_d : Argon2_id)
            == ARGON2_OK.rawValue
        }
      }
    }
  }

  /// KeePass's AES-KDF, short of its final hash: each half of `key` encrypted again and again.
  package static func aesRounds(
    _ key: SecretBytes, seed: [UInt8], rounds: Int, until stop: Cancellation
  ) throws -> SecretBytes {
    try require(
      (0...2_000_000_000).contains(rounds), "AES-KDF may have at most 2,000,000,000 rounds")
    guard key.count == keySize, seed.count == keySize else { throw Malformed() }
    let halves = try [0, 16].parallelMap { start in
      // In CBC mode, each block of zeros becomes the encryption of the block before it.
      var block = key.withCopy { Array($0[start..<start + 16]) }
      let seed = SecretBytes(copying: seed)
      for done in stride(from: 0, to: rounds, by: 1 << 14) {
        try stop.check()
        var chain = [UInt8](repeating: 0, count: 16 * min(1 << 14, rounds - done))
        OpenSSL.aesCBC(&chain, key: seed, iv: block, encrypting: true)
        block = chain.suffix(16)
        chain.wipe()
      }
      return block
    }
    return SecretBytes(copying: halves[0] + halves[1])
  }

  static func require(_ isWithin: Bool, _ limit: String) throws {
    guard isWithin else {
      throw Unsupported(
        description:
          "Its key derivation is outside the limits: \(limit). Change that in the program that wrote it."
      )
    }
  }
}
