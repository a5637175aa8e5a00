internal import CExiv2
import CofferWorker
import Glibc

/// The EXIF, IPTC and XMP of a picture or of a sidecar, as Exiv2 reads them.
///
/// A key is Exiv2's name for a tag, such as `Exif.Photo.DateTimeOriginal` or `Xmp.dc.description`.
final class Metadata {
  private let file: FileBytes
  private let handle: OpaquePointer

  static func prepare() throws {
    // Some cameras count seconds, which the libraries turn into a date in the local zone.
    guard setenv("TZ", "UTC0", 1) == 0, coffer_exiv2_start() else { throw Refusal() }
    tzset()
  }

  /// A file that Exiv2 does not know has no tags, and a damaged one has those that can be read.
  init(of file: FileBytes) {
    self.file = file
    handle = coffer_exiv2_open(file.bytes.baseAddress, file.bytes.count)
  }

  deinit { coffer_exiv2_close(handle) }

  /// Takes in blocks that a decoder has found, each unless Exiv2 has found tags of its kind.
  func add(exif: [UInt8] = [], xmp: [UInt8] = []) {
    let block = Array(exif.dropFirst(exif.starts(with: "Exif\0\0".utf8) ? 6 : 0))
    if !block.isEmpty { coffer_exiv2_add_exif(handle, block, block.count) }
    if !xmp.isEmpty { coffer_exiv2_add_xmp(handle, xmp, xmp.count) }
  }

  /// A tag's first value, or the default one of its translations.
  subscript(key: String) -> String? { text(of: key, at: 0) }

  func number(_ key: String) -> Int? { self[key].flatMap { Int($0) } }

  var hasXMP: Bool { coffer_exiv2_has_xmp(handle) }

  /// Each item of a list.
  func values(of key: String) -> [String] {
    var values: [String] = []
    while let value = text(of: key, at: values.count) { values.append(value) }
    return values
  }

  /// A tag of EXIF, as it is stored.
  func bytes(of key: String) -> [UInt8] {
    FileBytes { coffer_exiv2_bytes(handle, key, &$0) }?.array ?? []
  }

  /// The largest picture that the file holds besides its own.
  var preview: FileBytes? { FileBytes { coffer_exiv2_preview(handle, &$0) } }

  private func text(of key: String, at index: Int) -> String? {
    FileBytes { coffer_exiv2_text(handle, key, index, &$0) }.map {
      String(decoding: $0.array, as: UTF8.self)
    }
  }
}
