internal import CVips
import CofferMedia

/// An image of libvips. One from a file is decoded when it is rendered, which it can be once.
final class Image {
  private let handle: OpaquePointer
  /// What it reads from.
  private let source: AnyObject

  private init?(_ handle: OpaquePointer?, from source: AnyObject) {
    guard let handle else { return nil }
    (self.handle, self.source) = (handle, source)
  }

  /// Reads the header. Nil if that is damaged, or states too many pixels.
  ///
  /// - Parameter shrink: 2, 4 or 8 to decode a JPEG at that fraction of its size.
  convenience init?(_ file: FileBytes, by decoder: Decoder, shrink: Int = 1) {
    let bytes = file.bytes
    self.init(
      coffer_vips_open(decoder.rawValue, bytes.baseAddress, bytes.count, Int32(shrink)), from: file)
    guard size.pixelCount <= MediaJob.pixelLimit else { return nil }
  }

  /// From rows of grey, RGB or RGBA, with a byte for each band.
  convenience init?(rows: FileBytes, size: Size) {
    let (width, height) = (Int32(size.width), Int32(size.height))
    self.init(coffer_vips_wrap(rows.bytes.baseAddress, rows.bytes.count, width, height), from: rows)
  }

  deinit { coffer_vips_close(handle) }

  /// Before it is turned.
  var size: Size { Size(width: number("width"), height: number("height")) }
  /// As EXIF numbers it, or 0.
  var orientation: Int { number("orientation") }
  var exif: [UInt8] { bytes("exif-data") }
  var xmp: [UInt8] { bytes("xmp-data") }
  /// Whether its values are fractions, which libvips takes for linear sRGB whatever they are.
  var hasFractions: Bool { coffer_vips_has_fractions(handle) }
  /// Its ICC profile, unless libvips converts its colours without that.
  var profile: [UInt8] { hasFractions ? [] : bytes("icc-profile-data") }

  func oriented(_ orientation: Int) -> Image? {
    Image(coffer_vips_orient(handle, Int32(orientation)), from: self)
  }

  /// Upright and in memory, as RGB with a byte for each band.
  func rendered(_ fit: Fit, applyingProfile: Bool) -> Image? {
    Image(coffer_vips_render(handle, CofferFit(fit), applyingProfile), from: self)
  }

  /// The same with 16 bits for each band, whose values are the file's own.
  func renderedDeep(_ fit: Fit) -> Image? {
    Image(coffer_vips_render_deep(handle, CofferFit(fit)), from: self)
  }

  /// Lends the rows of one that has been rendered.
  func withPixels<Band, Result>(of _: Band.Type, _ body: (UnsafeBufferPointer<Band>) -> Result)
    -> Result
  {
    withExtendedLifetime(self) {
      let start = coffer_vips_pixels(handle)?.assumingMemoryBound(to: Band.self)
      return body(UnsafeBufferPointer(start: start, count: 3 * size.pixelCount))
    }
  }

  /// Without metadata.
  func jpeg(quality: Int) -> [UInt8]? {
    FileBytes { coffer_vips_jpeg(handle, Int32(quality), &$0) }?.array
  }

  private func number(_ name: String) -> Int { Int(coffer_vips_number(handle, name)) }

  private func bytes(_ name: String) -> [UInt8] {
    var size = 0
    guard let start = coffer_vips_bytes(handle, name, &size) else { return [] }
    return [UInt8](UnsafeRawBufferPointer(start: start, count: size))
  }
}

extension CofferFit {
  fileprivate init(_ fit: Fit) {
    self.init(side: Int32(fit.side), enlarges: fit.enlarges, background: fit.background)
  }
}
