internal import CZip
import CofferCrypto

/// A ZIP archive in memory, read by libzip. Nothing is unpacked to the disk. For one thread.
package final class ZipArchive {
  package struct PackedFile {
    /// With the folders above it.
    package let path: String
    package let size: Int
    package let isEncrypted: Bool
    fileprivate let index: UInt64

    package var name: String { String(path.split(separator: "/").last ?? "") }
  }

  private static let entryLimit = 1_000_000

  /// The files, without the folders and what macOS adds.
  package private(set) var entries: [PackedFile] = []

  private let zip: CofferZip
  private let bytes: UnsafeMutableRawBufferPointer
  private let archive: OpaquePointer

  package static func recognizes(_ bytes: [UInt8]) -> Bool {
    bytes.starts(with: [0x50, 0x4b, 3, 4]) || bytes.starts(with: [0x50, 0x4b, 5, 6])
  }

  package init(_ file: [UInt8]) throws {
    guard let library = coffer_zip()?.pointee else {
      throw CodecError.refused("Reading a ZIP archive takes libzip. Install it, then try again.")
    }
    let bytes = UnsafeMutableRawBufferPointer.allocate(byteCount: file.count, alignment: 1)
    file.withUnsafeBytes { bytes.copyMemory(from: $0) }
    let source = library.source_buffer_create(bytes.baseAddress, UInt64(bytes.count), 0, nil)
    guard let source, let archive = library.open_from_source(source, ZIP_RDONLY, nil) else {
      library.source_free(source)
      bytes.deallocate()
      throw Self.damage
    }
    (zip, self.bytes, self.archive) = (library, bytes, archive)
    let count = zip.get_num_entries(archive, 0)
    guard count <= Self.entryLimit else {
      throw CodecError.refused("It holds more than \(Self.entryLimit) files. Export it in parts.")
    }
    var room = UInt64(unpackedLimit)
    for index in 0..<UInt64(max(count, 0)) {
      var status = zip_stat_t()
      guard zip.stat_index(archive, index, 0, &status) == 0, let name = status.name else {
        throw Self.damage
      }
      guard status.size <= room else { throw CodecError.tooLarge }
      room -= status.size
      let path = String(cString: name)
      guard path.utf8.last != UInt8(ascii: "/"), !path.hasPrefix("__MACOSX/"),
        !path.hasSuffix(".DS_Store")
      else { continue }
      entries.append(
        PackedFile(
          path: path, size: Int(status.size), isEncrypted: status.encryption_method != 0,
          index: index))
    }
  }

  deinit {
    zip.discard(archive)
    bytes.deallocate()
  }

  /// An entry's bytes, checked against its checksum or its MAC.
  package func read(_ entry: PackedFile, password: SecretBytes? = nil) throws -> [UInt8] {
    let opened = (password ?? SecretBytes(copying: [])).withCString {
      zip.fopen_index_encrypted(archive, entry.index, 0, entry.isEncrypted ? $0 : nil)
    }
    guard let file = opened else {
      switch zip.error_code_zip(zip.get_error(archive)) {
      case ZIP_ER_WRONGPASSWD, ZIP_ER_NOPASSWD: throw CodecError.wrongPassword
      case ZIP_ER_COMPNOTSUPP, ZIP_ER_ENCRNOTSUPP:
        throw CodecError.refused(
          "The ZIP archive is packed in a way that libzip cannot read. Export it again.")
      default: throw entry.isEncrypted ? CodecError.wrongPassword : Self.damage
      }
    }
    defer { _ = zip.fclose(file) }
    // The size is only a claim: memory is taken as bytes come, and the end must be where it says.
    var (all, part) = ([UInt8](), [UInt8](repeating: 0, count: min(entry.size + 1, 1 << 20)))
    while all.count <= entry.size {
      let count = Int(zip.fread(file, &part, UInt64(part.count)))
      if count == 0 && all.count == entry.size { return all }
      guard count > 0 else { break }
      all += part[..<count]
    }
    guard entry.isEncrypted else { throw Self.damage }
    if all.count == entry.size, let password, try hasMACAlone(entry, under: password) { return all }
    throw CodecError.damaged("The ZIP archive is damaged, or its password is wrong.")
  }

  /// Whether the entry has WinZip's AES in the form AE-2, with no checksum, and its MAC is right.
  /// libzip 1.7 checks the absent checksum too, and gives the same error for that as for the MAC.
  private func hasMACAlone(_ entry: PackedFile, under password: SecretBytes) throws -> Bool {
    var status = zip_stat_t()
    guard zip.stat_index(archive, entry.index, 0, &status) == 0, status.crc == 0,
      (ZIP_EM_AES_128...ZIP_EM_AES_256).contains(Int32(status.encryption_method)),
      status.comp_size <= UInt64(bytes.count),
      let file = zip.fopen_index_encrypted(archive, entry.index, ZIP_FL_ENCRYPTED, nil)
    else { return false }
    defer { _ = zip.fclose(file) }
    var stored = [UInt8](repeating: 0, count: Int(status.comp_size))
    guard zip.fread(file, &stored, status.comp_size) == Int64(status.comp_size) else {
      return false
    }
    let keySize = 16 + 8 * (Int(status.encryption_method) - Int(ZIP_EM_AES_128))
    return try ForeignSeal.isAuthentic(winZip: stored, keySize: keySize, password: password)
  }

  private static let damage = CodecError.damaged("The ZIP archive is damaged or cut short.")
}
