internal import CRaw
import CofferMedia

/// A camera's raw file. The camera's own rendering in it is quicker to decode than the sensor's
/// values and looks as the person remembers, so it is used if it is large enough.
struct RawPicture: Content {
  let size: Size
  private let file: FileBytes
  private let orientation: Int
  private let canBeDeveloped: Bool
  /// The largest first.
  private let previews: [any Content]

  /// Nil if LibRaw does not know it and it has no preview.
  init?(_ file: FileBytes, header: RawHeader?, metadata: Metadata) {
    let orientation = header?.orientation ?? metadata.number("Exif.Image.Orientation") ?? 1
    func open(_ preview: FileBytes) -> (any Content)? {
      Decoder(recognising: preview).flatMap {
        EncodedPicture(preview, by: $0, orientation: orientation)
      }
    }
    var (width, height): (Int32, Int32) = (0, 0)
    let own = FileBytes {
      coffer_raw_preview(file.bytes.baseAddress, file.bytes.count, &width, &height, &$0)
    }
    let found: [(any Content)?] = [
      own.flatMap {
        width == 0
          ? open($0) : Bitmap(rows: $0, width: width, height: height, orientation: orientation)
      },
      metadata.preview.flatMap(open),
    ]
    previews = found.compactMap { $0 }.sorted { $0.size.longerSide > $1.size.longerSide }
    guard let size = header?.size.turned(by: orientation) ?? previews.first?.size,
      size.pixelCount > 0
    else { return nil }
    (self.size, self.file, self.orientation) = (size, file, orientation)
    canBeDeveloped = header != nil && size.pixelCount <= MediaJob.pixelLimit
  }

  func render(_ fit: Fit) -> Rendering? {
    let enough = min(fit.side, size.longerSide / 2)
    func firstRendering(where suits: (Int) -> Bool) -> Rendering? {
      for preview in previews where suits(preview.size.longerSide) {
        if let rendering = preview.render(fit) { return rendering }
      }
      return nil
    }
    return firstRendering { $0 >= enough }
      ?? develop(atHalfSize: fit.side <= size.longerSide / 2)?.render(fit)
      ?? firstRendering { $0 < enough }
  }

  private func develop(atHalfSize: Bool) -> Bitmap? {
    guard canBeDeveloped else { return nil }
    var (width, height): (Int32, Int32) = (0, 0)
    let rows = FileBytes {
      coffer_raw_develop(file.bytes.baseAddress, file.bytes.count, atHalfSize, &width, &height, &$0)
    }
    return rows.flatMap { Bitmap(rows: $0, width: width, height: height, orientation: orientation) }
  }
}
