import CofferCrypto
import CofferModel
import CofferSystem

/// The outer layer of an Obscura export, as its makers' `FORMATS.md` has it: numbered records,
/// whose plaintexts make one stream. They are opened as they are needed.
final class ObscuraStream {
  static let magic = Array("OBSV".utf8)
  /// Marks the counter in the nonce of a last record or chunk.
  static let endMark: UInt64 = 1 << 63

  private let key: SecretBytes
  private let noncePrefix: ArraySlice<UInt8>
  /// Version 2 binds its header to each record, and gives them all one size.
  private var header: [UInt8] = []
  private var recordSize: Int?
  private let records: ByteStream
  private var count: UInt64 = 0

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

  init(_ region: ByteRegion, password: SecretBytes) throws {
    let file = try region.bytes(in: 0..<128)
    func derive(salt start: Int) throws -> SecretBytes {
      try ForeignKey.pbkdf2(
        password, salt: Array(file[start..<start + 32]),
        rounds: file[start + 32..<start + 36].bigEndian, hash: .sha256)
    }
    records = region.stream()
    let isRight: Bool
    if try Self.version(of: file) == 1 {
      _ = try records.take(64)
      (key, noncePrefix) = (try derive(salt: 8), file[60..<64])
      isRight = try ForeignSeal.aesGCM.isValid(
        Array(file[44..<60]), for: Array("OBSCURA_EXPORT_V1".utf8), key: key,
        nonce: Self.nonce(noncePrefix, .max))
    } else {
      header = try records.take(96 + file[10..<12].bigEndian)
      recordSize = file[12..<16].bigEndian
      let root = try derive(salt: 16)
      (key, noncePrefix) = (ForeignKey.hkdf(root, info: "OBSV v2 records"), file[52..<56])
      isRight =
        ForeignKey.hkdf(root, info: "OBSV v2 key commitment") == SecretBytes(copying: file[56..<88])
    }
    guard isRight else { throw CofferError.wrongFilePassword }
  }

  /// The plaintexts of the records, end to end. There is one such stream.
  func open() -> ByteStream { ByteStream { try self.nextRecord()?[...] } }

  /// The start of the stream.
  func manifest(from plain: ByteStream) throws -> JSON {
    guard recordSize != nil else { return try JSON(parsing: nextRecord() ?? []) }
    return try JSON(parsing: plain.take(plain.take(4)[...].bigEndian))
  }

  /// Throws unless all that is left is version 2's padding.
  func finish(_ plain: ByteStream) throws {
    try plain.forEachPart { rest in
      guard recordSize != nil, rest.allSatisfy({ $0 == 0 }) else { throw Malformed() }
    }
  }

  private func nextRecord() throws -> [UInt8]? {
    guard try !records.isAtEnd else { return nil }
    let size = try recordSize.map { $0 + ForeignSeal.overhead } ?? records.take(4)[...].bigEndian
    let box = try records.take(size)[...]
    let mark = try recordSize != nil && records.isAtEnd ? Self.endMark : 0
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
