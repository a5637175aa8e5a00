import Testing

@testable import CofferCrypto

struct SealingTests {
  private let key = Key<Role.Sealing>.random()
  private let context = Context("field", [1, 2], [3])

  @Test(arguments: [0, 1, 1000])
  func aValueComesBackAndNeverLooksTheSame(size: Int) throws {
    let value = Random.bytes(size)
    let sealed = key.seal(value, in: context)
    #expect(try key.open(sealed, in: context) == value)
    #expect(sealed.count == 24 + size + 16)
    #expect(sealed[..<24] != key.seal(value, in: context)[..<24])
  }

  @Test func anAlteredOrShortenedValueIsRefused() {
    let sealed = key.seal([1, 2, 3], in: context)
    for index in sealed.indices {
      var altered = sealed
      altered[index] ^= 1
      #expect(throws: Unauthentic.self) { try key.open(altered, in: context) }
      #expect(throws: Unauthentic.self) { try key.open(Array(sealed[..<index]), in: context) }
    }
    #expect(throws: Unauthentic.self) { try Key<Role.Sealing>.random().open(sealed, in: context) }
  }

  @Test func everythingIsBoundToItsContext() {
    let sealed = key.seal([1], in: context)
    let wrapped = key.wrap(Key<Role.Vault>.random(), in: context)
    let naming = Key<Role.Naming>.random()
    for other in [
      Context("other", [1, 2], [3]), Context("field", [1], [2, 3]), Context("field", [3], [1, 2]),
      Context("field", [1, 2, 3]), Context("field", [1, 2], [3], []),
      Context("field\u{1}", [2], [3]),
    ] {
      #expect(throws: Unauthentic.self) { try key.open(sealed, in: other) }
      #expect(throws: Unauthentic.self) { try key.unwrap(wrapped, in: other) as Key<Role.Vault> }
      #expect(!naming.isValid(naming.mac(context), for: other))
    }
  }

  @Test func aKeyIsUnwrappedOnlyAtItsFullSize() throws {
    let content = Key<Role.Content>.random()
    #expect(try key.unwrap(key.wrap(content, in: context), in: context) == content)
    for size in [0, 31, 33] {
      let sealed = key.seal(same(1, count: size), in: context)
      #expect(throws: Unauthentic.self) { try key.unwrap(sealed, in: context) as Key<Role.Content> }
    }
  }

  @Test func aMACIsValidOnlyWhole() {
    let naming = Key<Role.Naming>.random()
    let tag = naming.mac(context)
    #expect(naming.isValid(tag, for: context))
    for other in [[], Array(tag.dropLast()), tag + [0], tag.dropLast() + [~tag[15]]] {
      #expect(!naming.isValid(other, for: context))
    }
    #expect(!Key<Role.Naming>.random().isValid(tag, for: context))
  }

  @Test func noTwoListsFrameAlike() {
    // Zeros and ones, because those are what lengths are made of.
    let parts: [[UInt8]] = [[], [0], [1], [0, 0], same(0, count: 8), same(0, count: 7) + [1, 0]]
    var (lists, longest): ([[[UInt8]]], [[[UInt8]]]) = ([[]], [[]])
    for _ in 1...4 {
      longest = longest.flatMap { list in parts.map { list + [$0] } }
      lists += longest
    }
    #expect(lists.count == 1555)
    #expect(Set(lists.map(frame)).count == lists.count)
  }

  @Test func secretsAreFramedAsPublicBytesAre() {
    let framed = SecretBytes.frame(secret([1, 2, 3]), secret([]), secret([4]))
    #expect(framed == secret(frame([[1, 2, 3], [], [4]])))
  }
}
