/// How stored pictures are turned or mirrored to be shown: the point (x, y) goes to (ax + cy, bx + dy).
struct Orientation: Equatable {
  private var (a, b, c, d): (Int32, Int32, Int32, Int32) = (1, 0, 0, 1)

  /// - Parameter matrix: The nine numbers that a container has for it. Any scale or slant is ignored.
  init(_ matrix: UnsafePointer<Int32>?) {
    guard let matrix else { return }
    func sign(_ index: Int) -> Int32 { matrix[index] < 0 ? -1 : 1 }
    (a, b, c, d) =
      matrix[1].magnitude > matrix[0].magnitude
      ? (0, sign(1), sign(3), 0) : (sign(0), 0, 0, sign(4))
  }

  var isOnItsSide: Bool { a == 0 }
  var isMirrored: Bool { a * d - b * c < 0 }

  var matrix: [Int32] { [a << 16, b << 16, 0, c << 16, d << 16, 0, 0, 0, 1 << 30] }

  /// FFmpeg's filters that do it.
  var filters: [String] {
    (isOnItsSide ? ["transpose=cclock_flip"] : []) + (a + c < 0 ? ["hflip"] : [])
      + (b + d < 0 ? ["vflip"] : [])
  }

  mutating func turn(clockwise degrees: Int) {
    for _ in 0..<degrees / 90 { (a, b, c, d) = (-b, a, -d, c) }
  }
}
