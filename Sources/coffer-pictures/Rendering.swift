import CofferWorker

/// A picture that has been decoded: upright, opaque, and with a byte each for red, green and blue.
struct Rendering {
  let image: Image
  /// The ICC profile of its colours. Empty for sRGB.
  var profile: [UInt8] = []

  /// It has no metadata but the profile.
  func jpeg(quality: Int) throws -> [UInt8] {
    guard var jpeg = image.jpeg(quality: quality) else { throw Refusal() }
    if !profile.isEmpty {
      let body = Array("ICC_PROFILE\0\u{1}\u{1}".utf8) + profile
      let length = body.count + 2
      jpeg.insert(contentsOf: [0xff, 0xe2, UInt8(length >> 8), UInt8(length & 0xff)] + body, at: 2)
    }
    return jpeg
  }

  /// A byte for each pixel, weighted as in JPEG.
  var grey: [UInt8] {
    image.withPixels(of: UInt8.self) { rgb in
      [UInt8](unsafeUninitializedCapacity: rgb.count / 3) { grey, count in
        while count < rgb.count / 3 {
          let red = 77 * Int(rgb[3 * count])
          let green = 150 * Int(rgb[3 * count + 1])
          let blue = 29 * Int(rgb[3 * count + 2])
          grey[count] = UInt8(truncatingIfNeeded: (red + green + blue) >> 8)
          count += 1
        }
      }
    }
  }
}
