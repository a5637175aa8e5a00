/// A GIF's blocks.
enum GIF {
  private static let (image, extra, trailer) = (0x2c, 0x21, 0x3b)
  private static let (timing, application) = (0xf9, 0xff)
  /// How often it loops, and its colours.
  private static let harmless = ["NETSCAPE2.0", "ANIMEXTS1.0", "ICCRGBG1012"]
  private static let xmpLabel = "XMP DataXMP"
  /// XMP is not cut into parts. Wherever a reader that takes it for parts lands in this, it is led to the end.
  private static let xmpEnd: [UInt8] = [1] + Array((0...UInt8.max).reversed()) + [0]

  static func clean(_ file: ArraySlice<UInt8>) throws -> [UInt8] {
    let bytes = Bytes(file)
    func byte(_ offset: Int) throws -> Int { try bytes.number(at: offset, size: 1) }
    func palette(flags: Int) -> Int { flags & 0x80 == 0 ? 0 : 6 << (flags & 7) }
    /// Data comes in parts, each after its length, up to an empty one.
    func end(ofDataAt start: Int) throws -> Int {
      var offset = start
      while case let length = try byte(offset), length > 0 { offset += 1 + length }
      return offset + 1
    }
    var offset = try 13 + palette(flags: byte(10))
    var copy = Array(try bytes.slice(at: 0, count: offset))
    while offset < bytes.count, try byte(offset) != trailer {
      let start = offset
      switch try byte(start) {
      case image: offset = try end(ofDataAt: start + 11 + palette(flags: byte(start + 9)))
      case extra:
        offset = try end(ofDataAt: start + 2)
        let kind = try byte(start + 1)
        if kind == application, file.has(xmpLabel, at: start + 3),
          let xmp = XMP.clean(try bytes.slice(at: start, count: offset - start))
        {
          copy += [0x21, 0xff, 11] + Array(xmpLabel.utf8)
          copy += xmp + xmpEnd
        }
        let isKnown = kind == application && harmless.contains { file.has($0, at: start + 3) }
        guard kind == timing || isKnown else { continue }
      default: throw NotUnderstood()
      }
      copy += try bytes.slice(at: start, count: offset - start)
    }
    return copy + [UInt8(trailer)]
  }
}
