/// Bytes that do not follow the format.
@usableFromInline
package struct Malformed: Error {
  @usableFromInline package init() {}
}

/// Reads what ``ByteWriter`` writes. No input makes it trap, or reserve more than the input's size.
///
/// It is inlinable because a catalog is millions of these calls, made from other modules.
@usableFromInline
package struct ByteReader {
  @usableFromInline let bytes: ArraySlice<UInt8>
  @usableFromInline var position: Int

  @inlinable
  package init(_ bytes: ArraySlice<UInt8>) {
    self.bytes = bytes
    position = bytes.startIndex
  }

  @inlinable
  package var isAtEnd: Bool { position == bytes.endIndex }

  /// What has not been read yet.
  @inlinable
  package var rest: ArraySlice<UInt8> { bytes[position...] }

  @inlinable
  package mutating func byte() throws -> UInt8 {
    guard position < bytes.endIndex else { throw Malformed() }
    position += 1
    return bytes[position - 1]
  }

  @inlinable
  package mutating func flag() throws -> Bool {
    let value = try byte()
    guard value <= 1 else { throw Malformed() }
    return value == 1
  }

  @inlinable
  package mutating func skip(_ count: Int) throws {
    guard count >= 0, count <= bytes.endIndex - position else { throw Malformed() }
    position += count
  }

  @inlinable
  package mutating func raw(_ count: Int) throws -> ArraySlice<UInt8> {
    try skip(count)
    return bytes[position - count..<position]
  }

  @inlinable
  package mutating func word() throws -> UInt64 {
    try skip(8)
    let offset = position - 8 - bytes.startIndex
    return bytes.withUnsafeBytes { $0.loadUnaligned(fromByteOffset: offset, as: UInt64.self) }
      .bigEndian
  }

  /// A number below 2⁵⁶, so that sums of a few cannot overflow. It takes no more bytes than it needs.
  @inlinable
  package mutating func number() throws -> Int {
    var value = 0
    for index in 0..<8 {
      let next = try byte()
      value |= Int(next & 0x7f) &<< (7 * index)
      if next == 0 && index > 0 { break }
      if next < 0x80 { return value }
    }
    throw Malformed()
  }

  @inlinable
  package mutating func blob() throws -> ArraySlice<UInt8> { try raw(number()) }

  /// Where a blob lies in the bytes. Unlike a slice, that costs no count of references.
  @inlinable
  package mutating func blobRange() throws -> Range<Int> {
    let count = try number()
    try skip(count)
    return position - count..<position
  }

  @inlinable
  package mutating func text() throws -> String {
    guard let text = String(validating: try blob(), as: UTF8.self) else { throw Malformed() }
    return text
  }

  @inlinable
  package mutating func time() throws -> Instant {
    let seconds = Int64(bitPattern: try word())
    let nanoseconds = try number()
    guard nanoseconds < 1_000_000_000 else { throw Malformed() }
    return Instant(seconds: seconds, nanoseconds: UInt32(nanoseconds))
  }

  /// The count of a list, each of whose elements takes at least a byte.
  @inlinable
  package mutating func count() throws -> Int {
    let count = try number()
    guard count <= bytes.endIndex - position else { throw Malformed() }
    return count
  }

  @inlinable
  package mutating func list<Element>(_ read: (inout ByteReader) throws -> Element) throws
    -> [Element]
  {
    let count = try count()
    var elements: [Element] = []
    elements.reserveCapacity(min(count, 1024))
    for _ in 0..<count { elements.append(try read(&self)) }
    return elements
  }

  @inlinable
  package mutating func value<Value: BinaryCoded>() throws -> Value { try Value(from: &self) }

  @inlinable
  package mutating func list<Element: BinaryCoded>() throws -> [Element] {
    try list { try $0.value() }
  }

  /// One byte that picks a case of an enumeration.
  @inlinable
  package mutating func choice<Choice: RawRepresentable<UInt8>>() throws -> Choice {
    guard let choice = Choice(rawValue: try byte()) else { throw Malformed() }
    return choice
  }
}
