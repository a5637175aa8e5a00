import CofferMedia
import CofferSystem

/// The metadata that libvips hands over unread.
package enum PictureTags {
  /// A Live Photo's identifier, which is tag 17 of Apple's maker note. Empty if there is none.
  ///
  /// The note has a header of 14 bytes and then a big-endian TIFF directory, whose offsets count
  /// from the start of the header.
  package static func pairing(inEXIF exif: [UInt8]) -> [UInt8] {
    guard let note = exif.from("Apple iOS\0") else { return [] }
    func number(at offset: Int, size: Int) -> Int {
      note.dropFirst(offset).prefix(size).reduce(0) { $0 << 8 | Int($1) }
    }
    let entries = (0..<number(at: 14, size: 2)).lazy.map { 16 + 12 * $0 }
    guard let entry = entries.first(where: { number(at: $0, size: 2) == 17 }) else { return [] }
    let value = note.dropFirst(number(at: entry + 8, size: 4))
    return Array(value.prefix(number(at: entry + 4, size: 4)).prefix { $0 != 0 })
  }

  /// The date of screenshots and of edited pictures, as an attribute or as an element.
  package static func taken(inXMP xmp: [UInt8]) -> CaptureTime? {
    for name in ["exif:DateTimeOriginal", "photoshop:DateCreated"] {
      guard let rest = xmp.from(name)?.dropFirst(name.utf8.count) else { continue }
      let value = rest.drop { "=\"'>".utf8.contains($0) }.prefix { !"\"'<".utf8.contains($0) }
      if let time = CaptureTime(parsing: Array(value)) { return time }
    }
    return nil
  }
}

extension [UInt8] {
  /// The first `marker`, and all that follows it.
  fileprivate func from(_ marker: String) -> ArraySlice<UInt8>? {
    firstRange(of: Array(marker.utf8)).map { self[$0.lowerBound...] }
  }
}
