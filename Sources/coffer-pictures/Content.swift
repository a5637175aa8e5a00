/// The pixels of a picture, however they are stored.
protocol Content {
  /// Once it is turned upright.
  var size: Size { get }

  /// Nil if it cannot be decoded. Of an animation or of several pages, the first.
  func render(_ fit: Fit) -> Rendering?
}

struct Size {
  let width: Int
  let height: Int

  var longerSide: Int { max(width, height) }
  var pixelCount: Int { width * height }

  /// - Parameter orientation: As EXIF numbers it.
  func turned(by orientation: Int) -> Size {
    (5...8).contains(orientation) ? Size(width: height, height: width) : self
  }
}

/// What to make of a picture's size and of its transparent parts.
struct Fit {
  /// The most pixels either way.
  let side: Int
  var enlarges = false
  /// The grey behind it, from 0 to 1.
  var background = 1.0
}
