import CofferCrypto
import CofferModel
import CofferSystem

/// The only clear bytes of an archive: how to come by its key, and how its chunks are laid out.
/// It is the first and the last thing in the file.
struct Preamble: Equatable, Sendable {
  static let size = 128
  static let version = 2
  static let chunkSize = 64 << 10
  static let sealedChunkSize = chunkSize + tagSize
  private static let magic = Array("coffer-archive".utf8)
  /// What follows the fields: the check under the key, and the hash.
  private static let trailerSize = 32

  private var version = Preamble.version
  let kind: ArchiveKind
  let salt: [UInt8]
  /// How many chunks each of the two copies of the inventory has.
  let inventoryChunks: Int
  /// How many chunks there are in all.
  let chunks: Int
  /// Empty for a kind that has no ``KeyTable``.
  private let tableHash: [UInt8]
  /// A MAC of the rest. It tells a wrong password before any chunk is read.
  private var check: [UInt8] = []

  init(
    kind: ArchiveKind, salt: [UInt8], table: KeyTable?, inventoryChunks: Int, chunks: Int,
    key: Key<Role.Archive>
  ) {
    precondition((kind == .standard) == (table != nil))
    (self.kind, self.salt) = (kind, salt)
    (self.inventoryChunks, self.chunks) = (inventoryChunks, chunks)
    tableHash = table.map { Array(sha256($0.bytes).prefix(16)) } ?? []
    check = key.check.mac(Context("archive-preamble-v1", fields))
  }

  /// Nil if `bytes` are not a sound preamble.
  init?(_ bytes: [UInt8], of name: String) throws {
    // The hash comes first, so that a flipped bit is taken neither for a newer version nor for a
    // wrong password.
    guard bytes.count == Self.size, bytes.starts(with: Self.magic),
      sha256(Array(bytes.dropLast(16))).prefix(16) == bytes.suffix(16)
    else { return nil }
    var reader = ByteReader(bytes.dropFirst(Self.magic.count))
    version = try reader.number()
    guard version <= Self.version else {
      throw CofferError(
        .failed,
        "\(name) has format \(version), and this Coffer reads up to format \(Self.version). Install a newer Coffer."
      )
    }
    kind = try reader.value()
    salt = Array(try reader.raw(32))
    (inventoryChunks, chunks) = (try reader.number(), try reader.number())
    tableHash = kind == .standard ? Array(try reader.raw(16)) : []
    check = Array(bytes.suffix(Self.trailerSize).prefix(16))
    guard version > 0, (1...1 << 14).contains(inventoryChunks),
      (2 * inventoryChunks...1 << 32).contains(chunks)
    else { return nil }
  }

  static func isStart(of bytes: [UInt8]) -> Bool { bytes.starts(with: magic) }

  func isOpened(by key: Key<Role.Archive>) -> Bool {
    key.check.isValid(check, for: Context("archive-preamble-v1", fields))
  }

  func isTable(_ bytes: [UInt8]) -> Bool { sha256(bytes).prefix(16) == tableHash[...] }

  var bytes: [UInt8] { fields + check + sha256(fields + check).prefix(16) }

  /// How many bytes come before the chunks, and after them.
  var margin: Int { Self.size + kind.tableSize }

  /// Of the whole file.
  var fileSize: Int { 2 * margin + chunks * Self.sealedChunkSize }

  private var fields: [UInt8] {
    let bytes = ByteWriter.encode {
      $0.raw(Self.magic)
      $0.number(version)
      $0.value(kind)
      $0.raw(salt)
      $0.number(inventoryChunks)
      $0.number(chunks)
      $0.raw(tableHash)
    }
    return bytes + repeatElement(0, count: Self.size - Self.trailerSize - bytes.count)
  }
}
