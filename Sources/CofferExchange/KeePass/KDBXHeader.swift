import CofferCrypto
import CofferModel
import CofferSystem

/// The clear start of a KeePass database, of version 3 or 4.
struct KDBXHeader {
  enum Field: UInt8 {
    case end = 0
    case cipher = 2
    case compression, masterSeed, transformSeed, transformRounds, iv
    case streamKey, streamStart, streamCipher, derivation
  }

  /// A usual one has about 250 bytes.
  static let sizeLimit = 16 << 20
  static let signature: [UInt8] = [0x03, 0xd9, 0xa2, 0x9a, 0x67, 0xfb, 0x4b, 0xb5]

  private static let chacha20 = "d6038a2b8b6f4cb5a524339a31dbb59a"
  private static let ciphers: [String: ForeignCipher] = [
    "31c1f2e6bf714350be5805216afc5aff": .aes, "ad68f29f576f4bb9a36ad47af965346c": .twofish,
    chacha20: .chacha20,
  ]
  private static let aesKDFs = [
    "c9d9f39a628a4460bf740d08c18a4fea", "7c02bb8279a74ac0927d114a00648238",
  ]
  private static let argon2id = "9e298b1956db4773b23dfc3ec6f0a1e6"
  private static let argon2s: [String: ForeignKey.Argon2] = [
    "ef636ddf8c29444b91f7a9a403e30a0c": .d, argon2id: .id,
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

  /// A new header of KDBX 4.1, for ChaCha20, gzip and Argon2id, followed by its hash.
  static func fresh() -> [UInt8] {
    func id(_ hex: String) -> [UInt8] { [UInt8](hex: hex.utf8) ?? [] }
    let (word, long, bytes): (UInt8, UInt8, UInt8) = (0x04, 0x05, 0x42)
    let parameters: [(type: UInt8, name: String, value: [UInt8])] = [
      (bytes, "$UUID", id(argon2id)), (bytes, "S", Random.bytes(32)),
      (long, "M", (64 << 20).littleEndian(8)), (long, "I", 10.littleEndian(8)),
      (word, "P", 2.littleEndian(4)), (word, "V", 0x13.littleEndian(4)),
    ]
    let derivation = ByteWriter.encode { writer in
      writer.raw([0, 1])
      for (type, name, value) in parameters {
        writer.field(type, Array(name.utf8))
        writer.raw(value.count.littleEndian(4) + value)
      }
      writer.byte(0)
    }
    let fields: [(Field, [UInt8])] = [
      (.cipher, id(chacha20)), (.compression, 1.littleEndian(4)), (.masterSeed, Random.bytes(32)),
      (.iv, Random.bytes(12)), (.derivation, derivation), (.end, [13, 10, 13, 10]),
    ]
    let header = ByteWriter.encode { writer in
      writer.raw(signature + [1, 0, 4, 0])
      for (field, value) in fields { writer.field(field.rawValue, value) }
    }
    return header + sha256(header)
  }

  /// Runs the database's key derivation on the composite key.
  func transform(_ key: SecretBytes, until stop: Cancellation) throws -> SecretBytes {
    let parameters = try derivation()
    func number(_ name: String) -> Int { parameters[name]?.littleEndian ?? 0 }
    let (id, salt) = (parameters["$UUID"]?.hex ?? "", parameters["S"] ?? [])
    if Self.aesKDFs.contains(id) {
      let rounds = number("R")
      return try CodeHash.sha256.key(
        [], ForeignKey.aesRounds(key, seed: salt, rounds: rounds, until: stop))
    }
    guard let variant = Self.argon2s[id] else { throw Self.unknown("key derivation") }
    return try ForeignKey.argon2(
      variant, key, salt: salt, kibibytes: number("M") >> 10, passes: number("I"),
      lanes: number("P"), version: number("V"))
  }

  private func derivation() throws -> [String: [UInt8]] {
    guard isVersion4 else {
      return [
        "$UUID": [UInt8](hex: Self.aesKDFs[0].utf8) ?? [], "S": self[.transformSeed],
        "R": self[.transformRounds],
      ]
    }
    var (reader, parameters) = (ByteReader(self[.derivation].dropFirst(2)), [String: [UInt8]]())
    while try reader.byte() != 0 {
      let name = try reader.counted(by: 4).text
      parameters[name] = Array(try reader.counted(by: 4))
    }
    return parameters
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
