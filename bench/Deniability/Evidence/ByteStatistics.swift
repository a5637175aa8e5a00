/// How many standard deviations `hits` lies above what so many `tries` give by `chance`.
func score(_ hits: Int, _ tries: Int, _ chance: Double) -> Double {
  let mean = Double(tries) * chance
  return mean > 0 ? (Double(hits) - mean) / (mean * (1 - chance)).squareRoot() : 0
}

/// How far some bytes are from random, in standard deviations.
///
/// The loops are plain ones over pointers, because the tests run them unoptimised.
struct ByteStatistics {
  /// Of the counts of the 256 values: chi-squared.
  let unevenness: Double
  /// Of ones against zeros, in the worst kibibyte.
  let lopsidedness: Double
  /// Of bytes that equal the one before.
  let stickiness: Double

  init(_ bytes: [UInt8]) {
    var counts = [Int](repeating: 0, count: 256)
    var (worst, equal) = (0, 0)
    bytes.withUnsafeBufferPointer { bytes in
      counts.withUnsafeMutableBufferPointer { counts in
        guard let byte = bytes.baseAddress, let counts = counts.baseAddress else { return }
        let end = bytes.count
        var (index, ones) = (0, 0)
        while index < end {
          counts[Int(byte[index])] += 1
          ones += byte[index].nonzeroBitCount
          if index > 0 && byte[index] == byte[index - 1] { equal += 1 }
          index += 1
          if index & 1023 == 0 { (worst, ones) = (max(worst, abs(ones - 4096)), 0) }
        }
      }
    }
    let mean = Double(max(1, bytes.count)) / 256
    let chiSquared = counts.reduce(0) { $0 + (Double($1) - mean) * (Double($1) - mean) / mean }
    unevenness = (chiSquared - 255) / 510.0.squareRoot()
    lopsidedness = score(4096 + worst, 8192, 0.5)
    stickiness = score(equal, bytes.count - 1, 1 / 256)
  }

  /// Runs of eight bytes: all those near either end, and elsewhere one in 32, picked by their own
  /// value. So a longer run that two blocks share is found wherever it lies in each.
  static func landmarks(in bytes: [UInt8]) -> [UInt64] {
    bytes.withUnsafeBytes { bytes in
      guard let start = bytes.baseAddress else { return [] }
      let end = bytes.count - 7
      var found: [UInt64] = []
      var index = 0
      while index < end {
        if bytes[index] & 31 == 0 || index < 32 || index >= end - 32 {
          found.append(start.loadUnaligned(fromByteOffset: index, as: UInt64.self))
        }
        index += 1
      }
      return found
    }
  }
}
