/// A JPEG XL's boxes. Compressed metadata is left behind.
enum JPEGXL {
  /// That of a file with no boxes, which has no place for metadata.
  static let bareStart: [UInt8] = [0xff, 0x0a]

  private static let harmless: Set = ["JXL ", "ftyp", "jxll", "jxli", "jxlc", "jxlp", "jhgm"]

  static func clean(_ file: ArraySlice<UInt8>, spareEXIF: [UInt8]?) throws -> [UInt8] {
    let bytes = Bytes(file)
    var kept: [(name: String, body: [UInt8])] = []
    for box in Box.all(in: 0..<bytes.count, of: bytes) {
      let body = try bytes.slice(at: box.body.lowerBound, count: box.body.count)
      let clean: [UInt8]? =
        switch box.name {
        case "Exif": EXIF.cleanWithOffset(body)
        case "xml ": XMP.clean(body)
        default: harmless.contains(box.name) ? Array(body) : nil
        }
      if let clean { kept.append((box.name, clean)) }
    }
    if let spareEXIF, !kept.contains(where: { $0.name == "Exif" }) {
      kept.append(("Exif", [0, 0, 0, 0] + spareEXIF))
    }
    return kept.flatMap { bigEndian($0.body.count + 8, size: 4) + $0.name.utf8 + $0.body }
  }
}
