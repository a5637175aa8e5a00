import CofferSystem

/// 128 random bits that name something: a vault, an epoch, an item, an edit or a stream.
package struct Identifier: Hashable, Comparable, Sendable, BinaryCoded, CustomStringConvertible {
  /// The one that names nothing.
  package static let zero = Identifier(high: 0, low: 0)

  private var high: UInt64
  private let low: UInt64

  package static func random() -> Identifier { Identifier(bytes: Random.bytes(16)) }

  /// - Parameter bytes: Sixteen of them.
  package init(bytes: [UInt8]) {
    precondition(bytes.count == 16)
    (high, low) = bytes.withUnsafeBytes {
      (
        $0.loadUnaligned(as: UInt64.self).bigEndian,
        $0.loadUnaligned(fromByteOffset: 8, as: UInt64.self).bigEndian
      )
    }
  }

  package init(high: UInt64, low: UInt64) {
    self.high = high
    self.low = low
  }

  package init?(hex: some Collection<UInt8>) {
    guard hex.count == 32, let bytes = [UInt8](hex: hex) else { return nil }
    self.init(bytes: bytes)
  }

  package init(from reader: inout ByteReader) throws {
    self.init(high: try reader.word(), low: try reader.word())
  }

  package func write(to writer: inout ByteWriter) {
    writer.word(high)
    writer.word(low)
  }

  package var firstWord: UInt64 { high }

  package var firstByte: UInt8 {
    get { UInt8(high >> 56) }
    set { high = UInt64(newValue) << 56 | high & (.max >> 8) }
  }

  package var description: String { encoded.hex }

  package static func ^ (a: Self, b: Self) -> Self {
    Identifier(high: a.high ^ b.high, low: a.low ^ b.low)
  }

  package static func < (a: Self, b: Self) -> Bool { (a.high, a.low) < (b.high, b.low) }
}
