/// Builds the binary encoding that `docs/format.md` defines under "Encoding".
///
/// It is inlinable because a catalog is millions of these calls, made from other modules.
@usableFromInline
package struct ByteWriter {
  @usableFromInline package var bytes: [UInt8] = []

  @inlinable
  package init(capacity: Int = 64) { bytes.reserveCapacity(capacity) }

  /// The bytes that `body` writes.
  @inlinable
  package static func encode(capacity: Int = 64, _ body: (inout ByteWriter) throws -> Void) rethrows
    -> [UInt8]
  {
    var writer = ByteWriter(capacity: capacity)
    try body(&writer)
    return writer.bytes
  }

  @inlinable
  package mutating func byte(_ value: UInt8) { bytes.append(value) }

  @inlinable
  package mutating func flag(_ value: Bool) { byte(value ? 1 : 0) }

  /// Bytes whose count the reader knows.
  @inlinable
  package mutating func raw(_ value: some Collection<UInt8>) { bytes.append(contentsOf: value) }

  /// Eight bytes, big-endian.
  @inlinable
  package mutating func word(_ value: UInt64) {
    withUnsafeBytes(of: value.bigEndian) { bytes.append(contentsOf: $0) }
  }

  /// A number from 0 to below 2⁵⁶, seven bits to a byte.
  @inlinable
  package mutating func number(_ value: Int) {
    precondition(value >> 56 == 0, "the number could not be read back")
    var rest = UInt64(value)
    while rest >= 0x80 {
      byte(UInt8(truncatingIfNeeded: rest) | 0x80)
      rest >>= 7
    }
    byte(UInt8(rest))
  }

  /// Bytes after their count.
  @inlinable
  package mutating func blob(_ value: some Collection<UInt8>) {
    number(value.count)
    raw(value)
  }

  @inlinable
  package mutating func text(_ value: String) { blob(value.utf8) }

  @inlinable
  package mutating func time(_ value: Instant) {
    word(UInt64(bitPattern: value.seconds))
    number(Int(value.nanoseconds))
  }

  /// Elements after their count.
  @inlinable
  package mutating func list<Elements: Collection>(
    _ elements: Elements, _ write: (inout ByteWriter, Elements.Element) throws -> Void
  ) rethrows {
    number(elements.count)
    for element in elements { try write(&self, element) }
  }

  @inlinable
  package mutating func value(_ value: some BinaryCoded) { value.write(to: &self) }

  @inlinable
  package mutating func list(_ elements: some Collection<some BinaryCoded>) {
    list(elements) { $0.value($1) }
  }
}

/// A value with one binary encoding.
@usableFromInline
package protocol BinaryCoded {
  init(from reader: inout ByteReader) throws
  func write(to writer: inout ByteWriter)
}

extension BinaryCoded {
  @inlinable
  package var encoded: [UInt8] { ByteWriter.encode { write(to: &$0) } }

  /// Reads a value that takes up all of `bytes`.
  @inlinable
  package init(decoding bytes: ArraySlice<UInt8>) throws {
    var reader = ByteReader(bytes)
    try self.init(from: &reader)
    guard reader.isAtEnd else { throw Malformed() }
  }
}
