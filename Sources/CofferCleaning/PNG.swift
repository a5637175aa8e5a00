/// A PNG's chunks.
enum PNG {
  static let signature: [UInt8] = [0x89] + "PNG\r\n\u{1a}\n".utf8

  private static let harmless: Set = [
    "IHDR", "PLTE", "IDAT", "IEND", "tRNS", "bKGD", "pHYs", "tIME", "acTL", "fcTL", "fdAT",
    "cHRM", "gAMA", "iCCP", "sBIT", "sRGB", "cICP", "mDCV", "cLLI",
  ]
  /// That of text which is not compressed, and has no language.
  private static let xmpLabel = "XML:com.adobe.xmp\0\0\0\0\0"

  static func clean(_ file: ArraySlice<UInt8>, spareEXIF: [UInt8]?) throws -> [UInt8] {
    let bytes = Bytes(file)
    var (copy, offset, name) = (signature, signature.count, "")
    var (hasEXIF, endOfHeader) = (false, signature.count)
    while name != "IEND" {
      let size = try bytes.number(at: offset, size: 4)
      let body = try bytes.slice(at: offset + 8, count: size)
      name = try bytes.name(at: offset + 4)
      if harmless.contains(name) || name == "tEXt" && body.has("Creation Time\0") {
        copy += try bytes.slice(at: offset, count: size + 12)
      } else if name == "eXIf", let exif = EXIF.clean(body) {
        copy += chunk(name, exif)
        hasEXIF = true
      } else if name == "iTXt", let xmp = body.after(xmpLabel).flatMap(XMP.clean) {
        copy += chunk(name, xmpLabel.utf8 + xmp)
      } else if name.first?.isLowercase != true {
        // It cannot be shown without this one.
        throw NotUnderstood()
      }
      if name == "IHDR" { endOfHeader = copy.count }
      offset += size + 12
    }
    if let spareEXIF, !hasEXIF {
      copy.insert(contentsOf: chunk("eXIf", spareEXIF), at: endOfHeader)
    }
    return copy
  }

  private static func chunk(_ name: String, _ body: [UInt8]) -> [UInt8] {
    let checked = Array(name.utf8) + body
    var crc = UInt32.max
    for byte in checked {
      crc ^= UInt32(byte)
      for _ in 0..<8 { crc = crc >> 1 ^ (crc & 1) * 0xedb8_8320 }
    }
    return bigEndian(body.count, size: 4) + checked + bigEndian(Int(~crc), size: 4)
  }
}
