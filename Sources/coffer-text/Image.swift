internal import CText
import CofferWorker

/// Grey pixels, as Leptonica holds them.
final class Image {
  let pixels: OpaquePointer

  init(taking pixels: OpaquePointer) { self.pixels = pixels }

  /// - Parameter turn: Degrees, clockwise.
  convenience init(jpeg: UnsafeMutableRawBufferPointer, turn: Int) throws {
    guard let pixels = coffer_image_open(jpeg.baseAddress, jpeg.count, Int32(turn / 90 % 4)) else {
      throw Refusal()
    }
    self.init(taking: pixels)
  }

  deinit { coffer_image_close(pixels) }
}

extension String {
  /// Frees the C string. Empty for none.
  init(taking text: UnsafeMutablePointer<CChar>?) {
    defer { coffer_text_free(text) }
    self = text.map { String(cString: $0) } ?? ""
  }
}
