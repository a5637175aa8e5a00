import CofferCrypto
import CofferModel
import CofferSystem

/// The clear start of a KeePass database, of version 3 or 4.
struct KDBXHeader {
  enum Field: UInt8 {
    case end = 0
    case cipher = 2
    case compression, masterSeed, transformSeed, transformRounds, iv
    case streamKey, streamStart, streamCipher, derivation, publicData
  }

  /// A usual one has about 250 bytes.
  static let sizeLimit = 16 << 20
  static let signature: [UInt8] = [0x03, 0xd9, 0xa2, 0x9a, 0x67, 0xfb, 0x4b, 0xb5]

  private static let aes = "31c1f2e6bf714350be5805216afc5aff"
  private static let ciphers: [String: ForeignCipher] = [
    aes: .aes, "ad68f29f576f4bb9a36ad47af965346c": .twofish,
    "d6038a2b8b6f4cb5a524339a31dbb59a": .chacha20,
  ]

  let bytes: [UInt8]
  let isVersion4: Bool
  let cipher: ForeignCipher
  private let fields: [UInt8: ArraySlice<UInt8>]

  subscript(field: Field) -> [UInt8] { Array(fields[field.rawValue] ?? []) }

  init(from reader: inout ByteReader) throws {
    let file = reader.rest
    guard file.starts(with: Self.signature.prefix(4)) else { throw CofferError.notThatFormat }
    let (mark, _, major) = (try reader.raw(8), try reader.raw(2), try reader.raw(2).littleEndian)
    guard mark.elementsEqual(Self.signature), (2...4).contains(major) else {
      throw CofferError(
        .invalid,
        "It is a KeePass database, but not KDBX 3 or 4. Open it in KeePassXC, and save it as KDBX 4."
      )
    }
    isVersion4 = major == 4
    var fields: [UInt8: ArraySlice<UInt8>] = [:]
    while fields[Field.end.rawValue] == nil {
      let id = try reader.byte()
      fields[id] = try reader.counted(by: major == 4 ? 4 : 2)
    }
    self.fields = fields
    bytes = Array(file[..<reader.rest.startIndex])
    if isVersion4, try !reader.raw(32).elementsEqual(sha256(bytes)) {
      throw CofferError.damagedFile("Its header is damaged.")
    }
    guard let cipher = Self.ciphers[fields[Field.cipher.rawValue]?.hex ?? ""] else {
      throw Self.unknown("cipher")
    }
    self.cipher = cipher
  }

  /// A new header of KDBX 4.1, for AES and gzip, followed by its hash. With ChaCha20, KeePassXC 2.7.4
  /// cannot save a database that comes to a whole number of KiB.
  static func fresh(derivation: KDBXDerivation, publicData: [UInt8]) -> [UInt8] {
    let fields: [(Field, [UInt8])] = [
      (.cipher, [UInt8](hex: aes.utf8) ?? []), (.compression, 1.littleEndian(4)),
      (.masterSeed, Random.bytes(32)), (.iv, Random.bytes(16)), (.derivation, derivation.bytes),
      (.publicData, publicData), (.end, [13, 10, 13, 10]),
    ]
    let header = ByteWriter.encode { writer in
      writer.raw(signature + [1, 0, 4, 0])
      for (field, value) in fields where !value.isEmpty { writer.field(field.rawValue, value) }
    }
    return header + sha256(header)
  }

  var derivation: KDBXDerivation {
    get throws {
      try isVersion4
        ? KDBXDerivation(parsing: self[.derivation])
        : KDBXDerivation(aesRounds: self[.transformRounds], seed: self[.transformSeed])
    }
  }

  static func unknown(_ part: String) -> CofferError {
    CofferError(
      .invalid,
      "Its \(part) is not one that KeePassXC has. Choose another in the database's settings.")
  }
}

extension ByteReader {
  /// Bytes, after their little-endian count of that width.
  mutating func counted(by width: Int) throws -> ArraySlice<UInt8> {
    try raw(raw(width).littleEndian)
  }
}

extension ByteWriter {
  /// A field of one of KDBX 4's headers.
  mutating func field(_ id: UInt8, _ value: [UInt8]) {
    raw([id] + value.count.littleEndian(4))
    raw(value)
  }
}
