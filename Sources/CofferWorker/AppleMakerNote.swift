/// The part of EXIF that is Apple's own, which Exiv2 hands over unread.
///
/// It has a header of 14 bytes and then a big-endian TIFF directory, whose offsets count from the
/// start of the header.
package enum AppleMakerNote {
  /// A Live Photo's identifier, which is tag 17. Empty if there is none, or the note is another's.
  package static func pairing(in note: [UInt8]) -> [UInt8] {
    guard note.starts(with: "Apple iOS\0".utf8) else { return [] }
    func number(at offset: Int, size: Int) -> Int {
      note.dropFirst(offset).prefix(size).reduce(0) { $0 << 8 | Int($1) }
    }
    let entries = (0..<number(at: 14, size: 2)).lazy.map { 16 + 12 * $0 }
    guard let entry = entries.first(where: { number(at: $0, size: 2) == 17 }) else { return [] }
    let value = note.dropFirst(number(at: entry + 8, size: 4))
    return Array(value.prefix(number(at: entry + 4, size: 4)).prefix { $0 != 0 })
  }
}
