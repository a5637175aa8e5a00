internal import CPixbuf
import CofferMedia

/// Pixels that a library other than libvips has decoded.
struct Bitmap: Content {
  /// The decoders of gdk-pixbuf that are used.
  enum Format: String, CaseIterable { case bmp, tiff }

  private let image: Image

  static func prepare() {
    for format in Format.allCases { coffer_pixbuf_load(format.rawValue) }
  }

  /// - Parameter rows: Grey, RGB or RGBA, with a byte for each band.
  init?(rows: FileBytes, width: Int32, height: Int32, orientation: Int = 1) {
    let size = Size(width: Int(width), height: Int(height))
    guard let image = Image(rows: rows, size: size)?.oriented(orientation) else { return nil }
    self.image = image
  }

  init?(_ file: FileBytes, as format: Format) {
    var (width, height): (Int32, Int32) = (0, 0)
    let rows = FileBytes {
      coffer_pixbuf_decode(
        format.rawValue, file.bytes.baseAddress, file.bytes.count, MediaJob.pixelLimit, &width,
        &height, &$0)
    }
    guard let rows else { return nil }
    self.init(rows: rows, width: width, height: height)
  }

  var size: Size { image.size.turned(by: image.orientation) }

  func render(_ fit: Fit) -> Rendering? {
    image.rendered(fit, applyingProfile: false).map { Rendering(image: $0) }
  }
}
