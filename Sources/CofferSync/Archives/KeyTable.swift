import CofferBlocks
import CofferCrypto
import CofferLedger
import CofferModel
import CofferSystem

/// An archive's key, wrapped for the vault's password and for each of its recovery phrases.
///
/// The Secret Key alone opens only the store's header, which every vault of the store shares and
/// which it takes to try a password. The rest is new in each archive and always of one size, so it
/// tells neither which vault this is nor how many phrases that has.
package struct KeyTable: Sendable {
  package static let phraseLimit = 8
  static let size = sealedHeaderSize + wrapCount * wrapSize

  private static let wrapCount = 1 + phraseLimit
  private static let sealingOverhead = 24 + tagSize
  private static let headerSize = 96
  private static let sealedHeaderSize = headerSize + sealingOverhead
  private static let ephemeralSize = 32
  private static let wrapSize = ephemeralSize + 32 + sealingOverhead

  let bytes: [UInt8]
  private let salt: [UInt8]

  init(_ bytes: [UInt8], salt: [UInt8]) {
    precondition(bytes.count == Self.size)
    (self.bytes, self.salt) = (bytes, salt)
  }

  package init(
    wrapping key: Key<Role.Archive>, salt: [UInt8], at keyed: KeyedHeader,
    password: RecoveryRecipient, phrases: [RecoveryRecipient]
  ) throws {
    guard phrases.count <= Self.phraseLimit else {
      throw CofferError(
        .invalid, "An archive takes at most \(Self.phraseLimit) recovery phrases. Revoke some.")
    }
    let nobody = try (phrases.count..<Self.phraseLimit).map { _ in
      try RecoveryKey(.random()).recipient
    }
    let wraps = try ([password] + phrases + nobody).map { recipient in
      let (kek, ephemeral) = try recipient.newKEK()
      return ephemeral + kek.wrap(key, in: Self.keyContext(salt))
    }
    let header = keyed.header.encoded
    let sealedHeader = keyed.secret.archiveHeaderKey(salt: salt).seal(
      header + repeatElement(0, count: Self.headerSize - header.count), in: Self.headerContext)
    // Each begins with a random value, so a place in this order tells nothing.
    self.init(sealedHeader + wraps.sorted { $0.lexicographicallyPrecedes($1) }.joined(), salt: salt)
  }

  /// The header of the store that it was made in. Nil if that had another Secret Key.
  package func header(under secret: StoreSecret) throws -> KeyedHeader? {
    let sealed = Array(bytes.prefix(Self.sealedHeaderSize))
    guard let plain = try? secret.archiveHeaderKey(salt: salt).open(sealed, in: Self.headerContext)
    else { return nil }
    var reader = ByteReader(plain[...])
    return KeyedHeader(header: try reader.value(), secret: secret)
  }

  /// Nil if it is not wrapped for that password or phrase.
  package func key(for pair: RecoveryKey) -> Key<Role.Archive>? {
    for start in stride(from: Self.sealedHeaderSize, to: Self.size, by: Self.wrapSize) {
      let wrap = bytes[start..<start + Self.wrapSize]
      let key: Key<Role.Archive>? = try? pair.kek(ephemeral: Array(wrap.prefix(Self.ephemeralSize)))
        .unwrap(Array(wrap.dropFirst(Self.ephemeralSize)), in: Self.keyContext(salt))
      if let key { return key }
    }
    return nil
  }

  private static var headerContext: Context { Context("archive-header-v1") }

  private static func keyContext(_ salt: [UInt8]) -> Context { Context("archive-key-v1", salt) }
}
