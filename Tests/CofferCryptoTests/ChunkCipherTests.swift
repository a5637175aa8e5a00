import CofferCrypto
import CofferTestSupport
import Testing

struct ChunkCipherTests {
  private let key = Key<Role.Content>.random()
  private let stream = Identifier.random()

  @Test(arguments: Cipher.allCases)
  func oneCipherSealsAndOpensAnySizesInAnyOrder(kind: Cipher) throws {
    let cipher = ChunkCipher(key.chunks(of: stream, cipher: kind))
    var random = SeededGenerator(seed: 1)
    for (index, size) in [0, 1, 15, 16, 17, 0, 63, 64, 65, 64 << 10, 0].enumerated() {
      let chunk = random.bytes(size)
      let sealed = cipher.seal(chunk, index)
      #expect(sealed == ChunkCipher(key.chunks(of: stream, cipher: kind)).seal(chunk, index))
      #expect(throws: Unauthentic.self) { try cipher.open(sealed, index + 1) }
      #expect(try cipher.open(sealed, index) == chunk)
    }
  }

  @Test(arguments: Cipher.allCases, [false, true])
  func withoutItsTagAChunkDecryptsToTheSame(kind: Cipher, isLast: Bool) {
    let cipher = ChunkCipher(key.chunks(of: stream, cipher: kind))
    var random = SeededGenerator(seed: 2)
    for (index, size) in [(0, 1), (1, 17), (300, 64), (Int.max, 64 << 10)] {
      let chunk = random.bytes(size)
      var output = same(0, count: size)
      cipher.openUnauthenticated(
        cipher.seal(chunk, index, isLast: isLast)[...], index: index, isLast: isLast, into: &output)
      #expect(output == chunk)
    }
  }

  @Test(arguments: Cipher.allCases)
  func aChunkOpensOnlyAtItsIndex(kind: Cipher) {
    let cipher = ChunkCipher(key.chunks(of: stream, cipher: kind))
    let indices = [0, 1, 2, 256, 1 << 32, 1 << 32 + 1, .max]
    for sealedAt in indices {
      let sealed = cipher.seal([1, 2, 3], sealedAt)
      #expect(indices.filter { (try? cipher.open(sealed, $0)) != nil } == [sealedAt])
    }
  }

  @Test(arguments: Cipher.allCases, [false, true])
  func aStreamCannotEndEarlyOrGoOn(kind: Cipher, isLast: Bool) throws {
    let cipher = ChunkCipher(key.chunks(of: stream, cipher: kind))
    let sealed = cipher.seal([1], 7, isLast: isLast)
    #expect(try cipher.open(sealed, 7, isLast: isLast) == [1])
    #expect(throws: Unauthentic.self) { try cipher.open(sealed, 7, isLast: !isLast) }
  }

  @Test(arguments: Cipher.allCases)
  func aChunkCutShortIsRefused(kind: Cipher) {
    let cipher = ChunkCipher(key.chunks(of: stream, cipher: kind))
    let sealed = cipher.seal(run(0, count: 20), 0)
    for count in sealed.indices {
      #expect(throws: Unauthentic.self) { try cipher.open(Array(sealed[..<count]), 0) }
    }
  }

  @Test func aChunkBelongsToItsKeyStreamAndCipher() {
    let sealed = ChunkCipher(key.chunks(of: stream, cipher: .aes256GCM)).seal([1], 0)
    for other in [
      Key<Role.Content>.random().chunks(of: stream, cipher: .aes256GCM),
      key.chunks(of: .random(), cipher: .aes256GCM),
      key.chunks(of: stream, cipher: .chaCha20Poly1305),
    ] {
      #expect(throws: Unauthentic.self) { try ChunkCipher(other).open(sealed, 0) }
    }
  }

  @Test(arguments: Cipher.allCases)
  func onlyItsRangeIsWrittenAndARefusalLeavesNoPlaintext(kind: Cipher) throws {
    let cipher = ChunkCipher(key.chunks(of: stream, cipher: kind))
    var sealed = same(9, count: 1 + 3 + tagSize + 1)
    cipher.seal([0, 1, 2, 3][1...], index: 0, isLast: true, into: &sealed, at: 1)
    #expect(sealed.first == 9 && sealed.last == 9)
    let chunk = sealed.dropFirst().dropLast()
    var output = same(9, count: 6)
    try cipher.open(chunk, index: 0, isLast: true, into: &output, at: 2)
    #expect(output == [9, 9, 1, 2, 3, 9])
    let wrongTag = chunk.dropLast(tagSize) + same(0, count: tagSize)
    #expect(throws: Unauthentic.self) {
      try cipher.open(wrongTag, index: 0, isLast: true, into: &output, at: 2)
    }
    #expect(output == [9, 9, 0, 0, 0, 9])
  }
}

extension ChunkCipher {
  fileprivate func seal(_ chunk: [UInt8], _ index: Int, isLast: Bool = false) -> [UInt8] {
    var sealed = same(0, count: chunk.count + tagSize)
    seal(chunk[...], index: index, isLast: isLast, into: &sealed, at: 0)
    return sealed
  }

  fileprivate func open(_ sealed: [UInt8], _ index: Int, isLast: Bool = false) throws -> [UInt8] {
    var chunk = same(0, count: max(0, sealed.count - tagSize))
    try open(sealed[...], index: index, isLast: isLast, into: &chunk, at: 0)
    return chunk
  }
}
