// Encodings of the standard types, for messages between processes.

extension Bool: BinaryCoded {
  @inlinable package init(from reader: inout ByteReader) throws { self = try reader.flag() }
  @inlinable package func write(to writer: inout ByteWriter) { writer.flag(self) }
}

extension Int: BinaryCoded {
  @inlinable package init(from reader: inout ByteReader) throws {
    self.init(truncatingIfNeeded: try reader.word())
  }
  @inlinable package func write(to writer: inout ByteWriter) {
    writer.word(UInt64(truncatingIfNeeded: self))
  }
}

extension String: BinaryCoded {
  @inlinable package init(from reader: inout ByteReader) throws { self = try reader.text() }
  @inlinable package func write(to writer: inout ByteWriter) { writer.text(self) }
}

extension Array: BinaryCoded where Element: BinaryCoded {
  @inlinable package init(from reader: inout ByteReader) throws { self = try reader.list() }
  @inlinable package func write(to writer: inout ByteWriter) { writer.list(self) }
}

extension Optional: BinaryCoded where Wrapped: BinaryCoded {
  @inlinable package init(from reader: inout ByteReader) throws {
    self = try reader.flag() ? .some(Wrapped(from: &reader)) : .none
  }

  @inlinable package func write(to writer: inout ByteWriter) {
    writer.flag(self != nil)
    self?.write(to: &writer)
  }
}

extension Range<Int>: BinaryCoded {
  @inlinable package init(from reader: inout ByteReader) throws {
    let (lower, upper) = (try Int(from: &reader), try Int(from: &reader))
    guard lower <= upper else { throw Malformed() }
    self = lower..<upper
  }

  @inlinable package func write(to writer: inout ByteWriter) {
    writer.values(lowerBound, upperBound)
  }
}

extension ByteWriter {
  /// Several values, one after another.
  @inlinable
  package mutating func values<each Value: BinaryCoded>(_ values: repeat each Value) {
    for value in repeat each values { value.write(to: &self) }
  }
}
