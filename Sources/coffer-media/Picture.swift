internal import CPictures

/// A picture file in memory, as libvips reads it.
struct Picture {
  enum Fault: Error, CustomStringConvertible {
    case unreadable, tooManyPixels

    var description: String {
      switch self {
      case .unreadable: "The picture cannot be read. Check that it is whole, or save it as a PNG."
      case .tooManyPixels:
        "A picture may have at most \(pixelLimit / 1_000_000) megapixels. Crop it to the code."
      }
    }
  }

  private static let pixelLimit = 250_000_000

  private let file: [UInt8]
  private let longerSide: Int

  init(_ file: [UInt8]) throws {
    var (width, height): (Int32, Int32) = (0, 0)
    guard coffer_pictures_start(), coffer_picture_size(file, file.count, &width, &height) else {
      throw Fault.unreadable
    }
    guard Int(width) * Int(height) <= Self.pixelLimit else { throw Fault.tooManyPixels }
    (self.file, longerSide) = (file, Int(max(width, height)))
  }

  /// What its QR codes say, each once.
  ///
  /// It is read at several sizes: a smaller one evens out the grain of a photographed screen, and
  /// a larger one parts the marks of a dense code.
  func codes() throws -> [[UInt8]] {
    var found: [[UInt8]] = []
    let full = min(longerSide, 4096)
    let sides = [full, full / 2, full / 4].filter { $0 == full || $0 >= 200 }
    for side in sides + [2 * full, 4 * full].filter({ $0 <= 3000 }) {
      let isRead = withUnsafeMutablePointer(to: &found) { list in
        coffer_picture_scan(file, file.count, Int32(side), list) { list, text, length in
          list?.assumingMemoryBound(to: [[UInt8]].self).pointee
            .append([UInt8](UnsafeRawBufferPointer(start: text, count: length)))
        }
      }
      guard isRead || side != full else { throw Fault.unreadable }
    }
    var seen: Set<[UInt8]> = []
    return found.filter { seen.insert($0).inserted }
  }
}
