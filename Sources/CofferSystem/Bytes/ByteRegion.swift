/// Bytes that can be read at any place and more than once, wherever they are kept.
package struct ByteRegion {
  /// How many bytes a stream of it reads at a time.
  package static let partSize = 256 << 10

  package let size: Int
  private let read: (Range<Int>) throws -> [UInt8]

  /// - Parameter read: Gives all the bytes of a range that lies within `size`.
  package init(size: Int, read: @escaping (Range<Int>) throws -> [UInt8]) {
    (self.size, self.read) = (size, read)
  }

  package init(_ bytes: [UInt8]) {
    self.init(size: bytes.count) { $0 == bytes.indices ? bytes : Array(bytes[$0]) }
  }

  /// As much of `range` as there is.
  package func bytes(in range: Range<Int>) throws -> [UInt8] {
    try read(range.clamped(to: 0..<size))
  }

  /// As much of `range` as there is, as a region of its own.
  package subscript(range: Range<Int>) -> ByteRegion {
    let part = range.clamped(to: 0..<size)
    return ByteRegion(size: part.count) { [read] in
      try read(part.lowerBound + $0.lowerBound..<part.lowerBound + $0.upperBound)
    }
  }

  /// All of it, from its start.
  package func stream() -> ByteStream {
    var offset = 0
    return ByteStream {
      guard offset < size else { return nil }
      defer { offset += Self.partSize }
      return try bytes(in: offset..<offset + Self.partSize)[...]
    }
  }
}
