internal import CRaw
import CofferMedia

/// What LibRaw reads of a camera's raw file without decoding it.
struct RawHeader {
  /// Before it is turned.
  let size: Size
  let orientation: Int
  let camera: String
  let time: CaptureTime?

  /// Nil unless LibRaw knows the file.
  init?(of file: FileBytes) {
    var header = CofferRawHeader()
    guard coffer_raw_header(file.bytes.baseAddress, file.bytes.count, &header) else { return nil }
    func text(_ bytes: UnsafeRawBufferPointer) -> String {
      String(decoding: bytes.prefix { $0 != 0 }, as: UTF8.self)
    }
    size = Size(width: Int(header.width), height: Int(header.height))
    orientation = Int(header.orientation)
    camera = cameraName(
      maker: withUnsafeBytes(of: header.maker, text), model: withUnsafeBytes(of: header.model, text)
    )
    time = header.time > 0 ? CaptureTime(reading: Int64(header.time), zone: .unknown) : nil
  }
}
