/// Bytes that are read once, in order and a part at a time, so that they need not fit in memory.
/// Once it has thrown it does so again, so nothing is taken for what follows a fault. For one thread.
package final class ByteStream {
  /// Gives the next part, which may be empty, or nil at the end. It is not called again after that.
  package typealias Parts = () throws -> ArraySlice<UInt8>?

  private var parts: Parts?
  private var current: ArraySlice<UInt8> = []

  package init(parts: @escaping Parts) { self.parts = parts }

  package init(_ bytes: ArraySlice<UInt8>) { current = bytes }

  /// - Parameter fill: Fills a range of a buffer, and returns how much: less only at the end.
  package convenience init(filledBy fill: @escaping (inout [UInt8], Range<Int>) throws -> Int) {
    var (buffer, hasEnded) = ([UInt8](repeating: 0, count: ByteRegion.partSize), false)
    self.init(parts: {
      guard !hasEnded else { return nil }
      let count = try fill(&buffer, buffer.indices)
      hasEnded = count < buffer.count
      return buffer[..<count]
    })
  }

  package var isAtEnd: Bool {
    get throws {
      while current.isEmpty, parts != nil {
        // Letting go of the last part lets its buffer be filled again without a copy.
        current = []
        do { if let part = try parts?() { current = part } else { parts = nil } } catch {
          parts = { throw error }
          throw error
        }
      }
      return current.isEmpty
    }
  }

  /// Some bytes, or nil at the end.
  package func next(atMost count: Int = .max) throws -> ArraySlice<UInt8>? {
    guard try !isAtEnd else { return nil }
    let part = current.prefix(count)
    current = current.dropFirst(part.count)
    return part
  }

  /// The next `count` bytes, which are to be read before any that follow. Reading them throws
  /// ``Malformed`` if there are fewer.
  package func prefix(exactly count: Int) -> ByteStream {
    var left = count
    return ByteStream {
      guard left != 0 else { return nil }
      guard left > 0, let part = try self.next(atMost: left) else { throw Malformed() }
      left -= part.count
      return part
    }
  }

  /// Those bytes, and then the rest of these.
  package func following(_ start: [UInt8]) -> ByteStream {
    var start = Optional(start[...])
    return ByteStream { try start.take() ?? self.next() }
  }

  /// Throws ``Malformed`` if there are fewer. Memory is taken only as bytes come.
  package func take(_ count: Int) throws -> [UInt8] {
    var bytes: [UInt8] = []
    try prefix(exactly: count).forEachPart { bytes += $0 }
    return bytes
  }

  /// Fills `range` of `buffer`, and returns how much: less only at the end.
  package func read(into buffer: inout [UInt8], _ range: Range<Int>) throws -> Int {
    var done = 0
    while done < range.count, let part = try next(atMost: range.count - done) {
      buffer.overwrite(at: range.lowerBound + done, with: part)
      done += part.count
    }
    return done
  }

  package func forEachPart(_ body: (ArraySlice<UInt8>) throws -> Void) throws {
    while let part = try next() { try body(part) }
  }

  package func skipRest() throws { try forEachPart { _ in } }
}
