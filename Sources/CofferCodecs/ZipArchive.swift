internal import CZip
import CofferCrypto
import CofferSystem

/// A ZIP archive, read by libzip. Nothing is unpacked to the disk. For one thread.
package final class ZipArchive {
  package struct PackedFile {
    /// With the folders above it.
    package let path: String
    package let size: Int
    package let modified: Instant
    package let isEncrypted: Bool
    fileprivate let index: UInt64

    package var name: String { String(path.split(separator: "/").last ?? "") }
  }

  private static let entryLimit = 1_000_000

  /// The files, without the folders and what macOS adds.
  package private(set) var entries: [PackedFile] = []

  private let zip: CofferZip
  private let source: ZipSource
  private let archive: OpaquePointer

  package static func recognizes(_ bytes: [UInt8]) -> Bool {
    bytes.starts(with: [0x50, 0x4b, 3, 4]) || bytes.starts(with: [0x50, 0x4b, 5, 6])
  }

  package init(_ file: ByteRegion) throws {
    guard let library = coffer_zip()?.pointee else {
      throw CodecError.refused("Reading a ZIP archive takes libzip. Install it, then try again.")
    }
    let source = ZipSource(file)
    let opened = source.open(in: library)
    guard let opened, let archive = library.open_from_source(opened, ZIP_RDONLY, nil) else {
      library.source_free(opened)
      throw source.failure ?? Self.damage
    }
    (zip, self.source, self.archive) = (library, source, archive)
    let count = zip.get_num_entries(archive, 0)
    guard count <= Self.entryLimit else {
      throw CodecError.refused("It holds more than \(Self.entryLimit) files. Export it in parts.")
    }
    var room = UInt64(unpackedLimit(ofSize: file.size))
    for index in 0..<UInt64(max(count, 0)) {
      var status = zip_stat_t()
      guard zip.stat_index(archive, index, 0, &status) == 0, let name = status.name else {
        throw Self.damage
      }
      guard status.size <= room else { throw CodecError.unpacksTooFar }
      room -= status.size
      let path = String(cString: name)
      guard path.utf8.last != UInt8(ascii: "/"), !path.hasPrefix("__MACOSX/"),
        !path.hasSuffix(".DS_Store")
      else { continue }
      entries.append(
        PackedFile(
          path: path, size: Int(status.size), modified: Instant(seconds: Int64(status.mtime)),
          isEncrypted: status.encryption_method != 0, index: index))
    }
  }

  deinit { zip.discard(archive) }

  /// An entry's bytes. They end only once they have been checked against its checksum or its MAC.
  package func open(_ entry: PackedFile, password: SecretBytes? = nil) throws -> ByteStream {
    let file = try OpenFile(entry, of: self, flags: 0, password: password)
    // The size is only a claim: the end must be where it says.
    var left = entry.size
    return ByteStream { [self] in
      let part = try file.read(atMost: left + 1)
      if let part, part.isEmpty, left == 0 { return nil }
      if let part, !part.isEmpty, part.count <= left {
        left -= part.count
        return part[...]
      }
      guard entry.isEncrypted else { throw Self.damage }
      if part == nil, left == 0, let password, try hasMACAlone(entry, under: password) {
        return nil
      }
      throw CodecError.damaged("The ZIP archive is damaged, or its password is wrong.")
    }
  }

  /// Whether the entry has WinZip's AES in the form AE-2, with no checksum, and its MAC is right.
  /// libzip 1.7 checks the absent checksum too, and gives the same error for that as for the MAC.
  private func hasMACAlone(_ entry: PackedFile, under password: SecretBytes) throws -> Bool {
    var status = zip_stat_t()
    guard zip.stat_index(archive, entry.index, 0, &status) == 0, status.crc == 0,
      (ZIP_EM_AES_128...ZIP_EM_AES_256).contains(Int32(status.encryption_method)),
      let size = Int(exactly: status.comp_size),
      let file = try? OpenFile(entry, of: self, flags: ZIP_FL_ENCRYPTED, password: nil)
    else { return false }
    let stored = ByteStream { try file.read(atMost: size).flatMap { $0.isEmpty ? nil : $0[...] } }
    let keySize = 16 + 8 * (Int(status.encryption_method) - Int(ZIP_EM_AES_128))
    return try ForeignSeal.isAuthentic(
      winZip: stored, size: size, keySize: keySize, password: password)
  }

  private final class OpenFile {
    private let owner: ZipArchive
    private let file: OpaquePointer

    init(_ entry: PackedFile, of owner: ZipArchive, flags: UInt32, password: SecretBytes?) throws {
      let (zip, isDecrypted) = (owner.zip, entry.isEncrypted && flags & ZIP_FL_ENCRYPTED == 0)
      let opened = (password ?? SecretBytes(copying: [])).withCString {
        zip.fopen_index_encrypted(owner.archive, entry.index, flags, isDecrypted ? $0 : nil)
      }
      guard let opened else {
        if let failure = owner.source.failure { throw failure }
        switch zip.error_code_zip(zip.get_error(owner.archive)) {
        case ZIP_ER_WRONGPASSWD, ZIP_ER_NOPASSWD: throw CodecError.wrongPassword
        case ZIP_ER_COMPNOTSUPP, ZIP_ER_ENCRNOTSUPP:
          throw CodecError.refused(
            "The ZIP archive is packed in a way that libzip cannot read. Export it again.")
        default: throw entry.isEncrypted ? CodecError.wrongPassword : ZipArchive.damage
        }
      }
      (self.owner, file) = (owner, opened)
    }

    deinit { _ = owner.zip.fclose(file) }

    /// Empty at the end, and nil if libzip finds fault.
    func read(atMost limit: Int) throws -> [UInt8]? {
      var part = [UInt8](repeating: 0, count: min(limit, ByteRegion.partSize))
      let count = Int(owner.zip.fread(file, &part, UInt64(part.count)))
      if count < 0, let failure = owner.source.failure { throw failure }
      guard count >= 0 else { return nil }
      part.removeLast(part.count - count)
      return part
    }
  }

  private static let damage = CodecError.damaged("The ZIP archive is damaged or cut short.")
}
