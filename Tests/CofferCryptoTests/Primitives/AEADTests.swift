import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferCrypto

struct AEADTests {
  /// A nil cipher is XChaCha20-Poly1305. The output is the ciphertext and then the tag.
  typealias Case = Vector<
    (cipher: Cipher?, key: [UInt8], nonce: [UInt8], associated: [UInt8], message: [UInt8])
  >

  private static let gcmKey = hex(
    "feffe9928665731c6d6a8f9467308308feffe9928665731c6d6a8f9467308308")
  private static let gcmNonce = hex("cafebabefacedbaddecaf888")
  private static let gcmMessage = hex(
    """
    d9313225f88406e5a55909c5aff5269a86a7a9531534f7da2e4c303d8a318a72
    1c3c0c95956809532fcf0e2449a6b525b16aedf5aa0de657ba637b391aafd255
    """)
  private static let sunscreen = Array(
    """
    Ladies and Gentlemen of the class of '99: If I could offer you only one tip for the future, \
    sunscreen would be it.
    """.utf8)

  static let vectors: [Case] = [
    Case(
      "McGrew and Viega's GCM specification, case 13",
      (.aes256GCM, same(0, count: 32), same(0, count: 12), [], []),
      gives: "530f8afbc74536b9a963b4f1c4cb738b"),
    Case(
      "McGrew and Viega's GCM specification, case 14",
      (.aes256GCM, same(0, count: 32), same(0, count: 12), [], same(0, count: 16)),
      gives: "cea7403d4d606b6e074ec5d3baf39d18d0d1c8a799996bf0265b98b5d48ab919"),
    Case(
      "McGrew and Viega's GCM specification, case 15",
      (.aes256GCM, gcmKey, gcmNonce, [], gcmMessage),
      gives: """
        522dc1f099567d07f47f37a32a84427d643a8cdcbfe5c0c97598a2bd2555d1aa
        8cb08e48590dbb3da7b08b1056828838c5f61e6393ba7a0abcc9f662898015ad
        b094dac5d93471bdec1a502270e3cc6c
        """),
    Case(
      "McGrew and Viega's GCM specification, case 16",
      (
        .aes256GCM, gcmKey, gcmNonce, hex("feedfacedeadbeeffeedfacedeadbeefabaddad2"),
        Array(gcmMessage[..<60])
      ),
      gives: """
        522dc1f099567d07f47f37a32a84427d643a8cdcbfe5c0c97598a2bd2555d1aa
        8cb08e48590dbb3da7b08b1056828838c5f61e6393ba7a0abcc9f66276fc6ece
        0f4e1768cddf8853bb2d551b
        """),
    Case(
      "RFC 8439, 2.8.2",
      (
        .chaCha20Poly1305, run(0x80, count: 32), hex("070000004041424344454647"),
        hex("50515253c0c1c2c3c4c5c6c7"), sunscreen
      ),
      gives: """
        d31a8d34648e60db7b86afbc53ef7ec2a4aded51296e08fea9e2b5a736ee62d6
        3dbea45e8ca9671282fafb69da92728b1a71de0a9e060b2905d6a5b67ecd3b36
        92ddbd7f2d778b8c9803aee328091b58fab324e4fad675945585808b4831d7bc
        3ff4def08e4b7a9de576d26586cec64b61161ae10b594f09e26a7e902ecbd060
        0691
        """),
    Case(
      "draft-irtf-cfrg-xchacha-03, A.3.1",
      (nil, run(0x80, count: 32), run(0x40, count: 24), hex("50515253c0c1c2c3c4c5c6c7"), sunscreen),
      gives: """
        bd6d179d3e83d43b9576579493c0e939572a1700252bfaccbed2902c21396cbb
        731c7f1b0b4aa6440bf3a82f4eda7e39ae64c6708c54c216cb96b72e1213b452
        2f8c9ba40db5d945b11b69b982c1bb9e3f3fac2bc369488f76b2383565d3fff9
        21f9664c97637da9768812f615c68b13b52ec0875924c1c7987947deafd8780a
        cf49
        """),
  ]

  /// AES comes from one or the other, as the processor suits.
  enum Library: CaseIterable {
    case libcrypto, libgcrypt

    func aead(_ cipher: Cipher, key: [UInt8]) -> any AEAD {
      self == .libgcrypt && cipher == .aes256GCM
        ? GcryptAESGCM(key: secret(key)) : OpenSSLAEAD(cipher, key: secret(key))
    }
  }

  @Test(arguments: vectors, Library.allCases)
  func sealsAndOpens(vector: Case, library: Library) throws {
    #expect(seal(vector, library) == vector.output)
    #expect(try open(vector, library) == vector.input.message)
  }

  @Test(arguments: vectors.filter { $0.input.cipher != nil }, Library.allCases)
  func withoutItsTagItDecryptsToTheSame(vector: Case, library: Library) throws {
    let aead = library.aead(try #require(vector.input.cipher), key: vector.input.key)
    for _ in 0..<2 {
      var message = same(0, count: vector.input.message.count)
      vector.output.dropLast(tagSize).withUnsafeBytes { ciphertext in
        message.withUnsafeMutableBytes {
          aead.decryptUnchecked(ciphertext, nonce: vector.input.nonce, into: $0)
        }
      }
      #expect(message == vector.input.message)
    }
  }

  /// The published vectors are too short to reach either library's code for bulk.
  @Test(arguments: [255, 256, 257, 1023, 30_000, 65_520, 65_536])
  func bothLibrariesSealLongMessagesAlike(size: Int) throws {
    var random = SeededGenerator(seed: 3)
    var vector = Self.vectors[2]
    vector.input.message = random.bytes(size)
    vector.output = seal(vector, .libcrypto)
    #expect(seal(vector, .libgcrypt) == vector.output)
    #expect(try open(vector, .libgcrypt) == vector.input.message)
  }

  @Test(arguments: Library.allCases)
  func whatIsRefusedLeavesZeros(library: Library) {
    let (input, altered) = (Self.vectors[2].input, Self.vectors[2].output.dropLast() + [0])
    var message = same(1, count: input.message.count)
    #expect(throws: Unauthentic.self) {
      try altered.withUnsafeBytes { sealed in
        try message.withUnsafeMutableBytes {
          try library.aead(.aes256GCM, key: input.key)
            .open(sealed, nonce: input.nonce, associated: [], into: $0)
        }
      }
    }
    #expect(message == same(0, count: input.message.count))
  }

  @Test(arguments: vectors, Library.allCases)
  func anyAlteredByteIsRefused(vector: Case, library: Library) {
    let parts: [WritableKeyPath<Case, [UInt8]>] = [
      \.output, \.input.key, \.input.nonce, \.input.associated,
    ]
    for part in parts {
      for index in vector[keyPath: part].indices {
        var altered = vector
        altered[keyPath: part][index] ^= 0x10
        #expect(throws: Unauthentic.self) { try open(altered, library) }
      }
    }
  }

  @Test(arguments: vectors, Library.allCases)
  func anyOtherLengthIsRefused(vector: Case, library: Library) {
    for count in tagSize...vector.output.count + 1 where count != vector.output.count {
      var altered = vector
      altered.output = Array((vector.output + [0]).prefix(count))
      #expect(throws: Unauthentic.self) { try open(altered, library) }
    }
  }

  private func seal(_ vector: Case, _ library: Library) -> [UInt8] {
    let (cipher, key, nonce, associated, message) = vector.input
    return message.withUnsafeBytes { message in
      guard let cipher else {
        return Sodium.seal(message, key: secret(key), nonce: nonce, associated: associated)
      }
      var sealed = same(0, count: message.count + tagSize)
      sealed.withUnsafeMutableBytes {
        library.aead(cipher, key: key).seal(
          message, nonce: nonce, associated: associated, into: $0)
      }
      return sealed
    }
  }

  private func open(_ vector: Case, _ library: Library) throws -> [UInt8] {
    let (cipher, key, nonce, associated, _) = vector.input
    var message = same(0, count: vector.output.count - tagSize)
    try message.withUnsafeMutableBytes { message in
      guard let cipher else {
        return try Sodium.open(
          vector.output, key: secret(key), nonce: nonce, associated: associated, into: message)
      }
      try vector.output.withUnsafeBytes {
        try library.aead(cipher, key: key).open(
          $0, nonce: nonce, associated: associated, into: message)
      }
    }
    return message
  }
}
