internal import CVips
import CofferWorker

/// The decoders of libvips that are allowed. It has others, for SVG, PDF and whatever ImageMagick
/// reads, and those stay blocked.
enum Decoder: String, CaseIterable {
  case jpeg = "jpegload_buffer"
  case png = "pngload_buffer"
  case gif = "gifload_buffer"
  case webp = "webpload_buffer"
  case heif = "heifload_buffer"
  case jpegXL = "jxlload_buffer"
  case jpeg2000 = "jp2kload_buffer"
  case tiff = "tiffload_buffer"

  /// Loads those that are modules.
  static func prepare() throws {
    guard coffer_vips_start() else { throw Refusal() }
    for decoder in allCases { coffer_vips_allow(decoder.rawValue) }
  }

  /// The one that takes a file for its own. That of TIFF needs all of the file to tell.
  init?(recognising file: FileBytes) {
    let found = Self.allCases.first {
      coffer_vips_recognises($0.rawValue, file.bytes.baseAddress, file.bytes.count)
    }
    guard let found else { return nil }
    self = found
  }
}
