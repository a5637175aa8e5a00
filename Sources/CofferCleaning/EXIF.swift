/// EXIF, which is a TIFF structure without pixels.
enum EXIF {
  static let label = "Exif\0\0"

  /// Nil if it is damaged. The result is never longer.
  static func clean(_ exif: ArraySlice<UInt8>) -> [UInt8]? {
    try? TIFF.cleanMetadata(exif.after(label) ?? exif)
  }

  /// The same for HEIF and JPEG XL, which first say how far in it starts.
  static func cleanWithOffset(_ item: ArraySlice<UInt8>) -> [UInt8]? {
    guard let offset = try? Bytes(item).number(at: 0, size: 4),
      let exif = clean(item.dropFirst(4 + offset))
    else { return nil }
    let lead = offset >= 6 ? Array(label.utf8) : []
    return bigEndian(lead.count, size: 4) + lead + exif
  }

  /// `2020-01-31T10:00:00` as EXIF writes it, without a zone.
  static func time(_ taken: String) -> [UInt8] {
    Array(String(taken.prefix(19).map { $0 == "-" ? ":" : $0 == "T" ? " " : $0 }).utf8)
  }

  /// One that says only when a picture was taken.
  static func stating(_ taken: String) -> [UInt8] {
    func directory(_ entries: [(tag: Int, type: Int, count: Int, value: Int)]) -> [UInt8] {
      var bytes = bigEndian(entries.count, size: 2)
      for entry in entries {
        bytes += bigEndian(entry.tag, size: 2) + bigEndian(entry.type, size: 2)
        bytes += bigEndian(entry.count, size: 4) + bigEndian(entry.value, size: 4)
      }
      return bytes + bigEndian(0, size: 4)
    }
    let time = Self.time(taken) + [0]
    let zone = Array((taken.hasSuffix("Z") ? "+00:00" : taken.dropFirst(19)).utf8) + [0]
    let hasZone = zone.count == 7
    let values = hasZone ? 56 : 44
    var entries = [(tag: 0x9003, type: 2, count: time.count, value: values)]
    if hasZone { entries.append((0x9011, 2, zone.count, values + time.count)) }
    var exif = Array("MM\0*".utf8) + bigEndian(8, size: 4)
    exif += directory([(TIFFTag.exif, 4, 1, 26)]) + directory(entries)
    return exif + time + (hasZone ? zone : [])
  }
}
