extension ArraySlice<UInt8> {
  /// At most seven bytes as a number, the highest first.
  var bigEndian: Int { reduce(0) { $0 << 8 | Int($1) } }
}

extension BidirectionalCollection<UInt8> {
  /// The bytes as an unsigned number. One that is too large gives the largest there is.
  var littleEndian: Int { reversed().reduce(0) { $0 > .max >> 8 ? .max : $0 << 8 | Int($1) } }
}

extension Int {
  func littleEndian(_ count: Int) -> [UInt8] {
    (0..<count).map { UInt8(truncatingIfNeeded: self >> (8 * $0)) }
  }
}
