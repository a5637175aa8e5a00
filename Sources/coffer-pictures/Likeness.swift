import Glibc

/// A perceptual hash. A picture is shrunk to a small square, and each bit tells whether one of the 64
/// coarsest waves of its cosine transform is stronger than their median.
enum Likeness {
  private static let side = 32
  private static let waves: [[Float]] = (0..<9).map { frequency in
    (0..<side).map { cos(Float.pi * Float(frequency * (2 * $0 + 1)) / Float(2 * side)) }
  }
  /// Across and down, without the even grey of 0 and 0.
  private static let frequencies = (0..<64).map { $0 == 0 ? (8, 8) : ($0 % 8, $0 / 8) }
  /// Compressing a picture again moves a wave by less than this, in levels of grey.
  private static let noise: Float = 0.04

  /// Nil if it has too little in it to be told from others.
  static func hash(of grey: [UInt8], width: Int) -> UInt64? {
    let rows = square(of: grey, width: width)
    let across = waves.map { wave in rows.map { mean(of: $0, times: wave) } }
    let strengths = frequencies.map { mean(of: across[$0.0], times: waves[$0.1]) }
    guard strengths.count(where: { abs($0) > 2 * noise }) >= 8 else { return nil }
    let threshold = strengths.sorted()[32] + noise
    return strengths.reduce(0) { $0 << 1 | ($1 > threshold ? 1 : 0) }
  }

  /// Each cell is the mean of what it covers.
  private static func square(of grey: [UInt8], width: Int) -> [[Float]] {
    let (columns, rows) = (spans(of: width), spans(of: grey.count / width))
    return rows.map { rows in
      columns.map { columns in
        var sum = 0
        for row in rows {
          for column in columns { sum += Int(grey[row * width + column]) }
        }
        return Float(sum) / Float(rows.count * columns.count)
      }
    }
  }

  private static func spans(of count: Int) -> [Range<Int>] {
    (0..<side).map { cell in
      let start = min((cell * count + side / 2) / side, count - 1)
      return start..<max(((cell + 1) * count + side / 2) / side, start + 1)
    }
  }

  private static func mean(of values: [Float], times wave: [Float]) -> Float {
    zip(values, wave).reduce(0) { $0 + $1.0 * $1.1 } / Float(side)
  }
}
