internal import CHeif
internal import CJXL

/// The colours that a picture states by the numbers of ITU-T H.273, which libvips ignores.
struct StatedColours {
  enum Primaries: Int32 {
    case sRGB = 1
    case bt2020 = 9
    case displayP3 = 12
  }

  enum Transfer: Int32 {
    case linear = 8
    case sRGB = 13
    case perceptualQuantizer = 16
    case hybridLogGamma = 18
  }

  let primaries: Primaries
  let transfer: Transfer
  /// Its brightest light in cd/m², if it says.
  let peak: Float?

  init?(in file: FileBytes, by decoder: Decoder) {
    let (start, count) = (file.bytes.baseAddress, file.bytes.count)
    var (primaries, transfer, peak): (Int32, Int32, Float) = (0, 0, 0)
    switch decoder {
    case .heif:
      guard coffer_heif_colours(start, count, &primaries, &transfer) else { return nil }
      // libheif tells of this box only from version 1.19 on.
      let head = file.bytes.prefix(1 << 16)
      if let box = head.firstRange(of: Array("\0\0\0\u{c}clli".utf8)) {
        peak = Float(head[box.upperBound...].prefix(2).bigEndian)
      }
    case .jpegXL:
      guard coffer_jxl_colours(start, count, &primaries, &transfer, &peak) else { return nil }
    case .png:
      guard let chunks = PNGChunks(of: file), let codes = chunks.content(of: "cICP"),
        codes.count == 4
      else { return nil }
      (primaries, transfer) = (Int32(codes[0]), Int32(codes[1]))
      peak = Float(chunks.content(of: "cLLI")?.prefix(4).bigEndian ?? 0) / 10_000
    default: return nil
    }
    // Browsers show the usual curves of ordinary range alike.
    self.transfer = Transfer(rawValue: transfer) ?? .sRGB
    self.primaries = Primaries(rawValue: primaries) ?? .sRGB
    self.peak = peak > 0 ? min(peak, 10_000) : nil
  }
}
