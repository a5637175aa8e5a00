import CofferCrypto
import CofferModel
import CofferSystem

/// The outer layer of an Obscura export, as its makers' `FORMATS.md` has it: numbered records,
/// whose plaintexts make one stream. They are opened as they are needed.
struct ObscuraStream {
  static let magic = Array("OBSV".utf8)
  /// Marks the counter in the nonce of a last record or chunk.
  static let endMark: UInt64 = 1 << 63

  private let key: SecretBytes
  private let noncePrefix: ArraySlice<UInt8>
  /// Version 2 binds its header to each record, and gives them all one size.
  private var header: [UInt8] = []
  private var recordSize: Int?
  private var records: ByteReader
  private var count: UInt64 = 0
  private var opened: ArraySlice<UInt8> = []

  /// Throws if the file is not one that can be read, before a password is asked for.
  static func version(of file: [UInt8]) throws -> Int {
    guard file.starts(with: magic) else { throw CofferError.notThatFormat }
    guard file.count > 96 else { throw Malformed() }
    let version = file[4..<6].bigEndian
    guard version == 1 || version == 2 && file[6..<8].bigEndian <= 2 && file[9] == 0 else {
      throw CofferError(
        .invalid, "It is newer than versions 1 and 2 of Obscura's format. Update Coffer.")
    }
    return version
  }

  init(_ file: [UInt8], password: SecretBytes) throws {
    func derive(salt start: Int) throws -> SecretBytes {
      try ForeignKey.pbkdf2(
        password, salt: Array(file[start..<start + 32]),
        rounds: file[start + 32..<start + 36].bigEndian, hash: .sha256)
    }
    records = ByteReader(file[...])
    let isRight: Bool
    if try Self.version(of: file) == 1 {
      try records.skip(64)
      (key, noncePrefix) = (try derive(salt: 8), file[60..<64])
      isRight = try ForeignSeal.aesGCM.isValid(
        Array(file[44..<60]), for: Array("OBSCURA_EXPORT_V1".utf8), key: key,
        nonce: Self.nonce(noncePrefix, .max))
    } else {
      header = Array(try records.raw(96 + file[10..<12].bigEndian))
      recordSize = file[12..<16].bigEndian
      let root = try derive(salt: 16)
      (key, noncePrefix) = (ForeignKey.hkdf(root, info: "OBSV v2 records"), file[52..<56])
      isRight =
        ForeignKey.hkdf(root, info: "OBSV v2 key commitment") == SecretBytes(copying: file[56..<88])
    }
    guard isRight else { throw CofferError.wrongFilePassword }
  }

  /// The start of the stream.
  mutating func manifest() throws -> JSON {
    guard recordSize != nil else { return try JSON(parsing: nextRecord()) }
    let size = try take(4)[...].bigEndian
    return try JSON(parsing: take(size))
  }

  mutating func take(_ size: Int) throws -> [UInt8] {
    guard (0...opened.count + records.rest.count).contains(size) else { throw Malformed() }
    var bytes: [UInt8] = []
    bytes.reserveCapacity(size)
    while bytes.count < size {
      if opened.isEmpty { opened = try nextRecord()[...] }
      let part = opened.prefix(size - bytes.count)
      bytes += part
      opened = opened.dropFirst(part.count)
    }
    return bytes
  }

  /// Throws unless all that is left is version 2's padding.
  mutating func finish() throws {
    let rest = recordSize == nil ? opened.count + records.rest.count : 0
    guard rest == 0 else { throw Malformed() }
    while opened.allSatisfy({ $0 == 0 }) {
      if records.isAtEnd { return }
      opened = try nextRecord()[...]
    }
    throw Malformed()
  }

  private mutating func nextRecord() throws -> [UInt8] {
    let size = try recordSize.map { $0 + ForeignSeal.overhead } ?? records.raw(4).bigEndian
    let box = try records.raw(size)
    let mark = recordSize != nil && records.isAtEnd ? Self.endMark : 0
    defer { count += 1 }
    return try Self.open(box, numbered: count | mark, noncePrefix, key: key, associated: header)
  }

  /// A nonce travels in its box, so only comparing it shows that the box is in its place.
  static func open(
    _ box: ArraySlice<UInt8>, numbered counter: UInt64, _ prefix: ArraySlice<UInt8>,
    key: SecretBytes, associated: [UInt8] = []
  ) throws -> [UInt8] {
    guard box.starts(with: nonce(prefix, counter)) else { throw Malformed() }
    return try ForeignSeal.aesGCM.open(box, key: key, associated: associated)
  }

  private static func nonce(_ prefix: ArraySlice<UInt8>, _ counter: UInt64) -> [UInt8] {
    Array(prefix) + (0..<8).map { UInt8(truncatingIfNeeded: counter >> (56 - 8 * $0)) }
  }
}
