internal import CZBar
import CofferWorker

extension Content {
  /// What its QR codes say, each once, be they dark on light or light on dark.
  ///
  /// It is read at several sizes: a smaller one evens out the grain of a photographed screen, and
  /// a larger one parts the marks of a dense code.
  func codes() throws -> [String] {
    let full = min(size.longerSide, 4096)
    let others =
      [full / 2, full / 4].filter { $0 >= 200 } + [2 * full, 4 * full].filter { $0 <= 3000 }
    var found: [[UInt8]] = []
    for side in [full] + others {
      // Both black and white show on mid grey.
      guard let rendering = render(Fit(side: side, enlarges: true, background: 0.5)) else {
        if side == full { throw Refusal() }
        continue
      }
      let (pixels, width) = (rendering.grey, rendering.image.size.width)
      for text in scan(pixels, width: width) + scan(pixels.map(~), width: width)
      where !found.contains(text) {
        found.append(text)
      }
    }
    return found.map { String(decoding: $0, as: UTF8.self) }
  }
}

private func scan(_ pixels: [UInt8], width: Int) -> [[UInt8]] {
  let (scanner, image) = (zbar_image_scanner_create(), zbar_image_create())
  defer {
    zbar_image_destroy(image)
    zbar_image_scanner_destroy(scanner)
  }
  zbar_image_scanner_set_config(scanner, ZBAR_NONE, ZBAR_CFG_ENABLE, 0)
  zbar_image_scanner_set_config(scanner, ZBAR_QRCODE, ZBAR_CFG_ENABLE, 1)
  // Otherwise it guesses at a character set, and takes some UTF-8 for Shift JIS.
  zbar_image_scanner_set_config(scanner, ZBAR_QRCODE, ZBAR_CFG_BINARY, 1)
  zbar_image_set_format(image, "Y800".utf8.reversed().reduce(0) { $0 << 8 | UInt($1) })
  zbar_image_set_size(image, UInt32(width), UInt32(pixels.count / width))
  return pixels.withUnsafeBytes { pixels in
    zbar_image_set_data(image, pixels.baseAddress, UInt(pixels.count), nil)
    zbar_scan_image(scanner, image)
    guard let first = zbar_image_first_symbol(image) else { return [] }
    return sequence(first: first) { zbar_symbol_next($0) }.map { symbol in
      let count = Int(zbar_symbol_get_data_length(symbol))
      return [UInt8](UnsafeRawBufferPointer(start: zbar_symbol_get_data(symbol), count: count))
    }
  }
}
