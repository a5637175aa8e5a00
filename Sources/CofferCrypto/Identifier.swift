import CofferSystem

/// 128 random bits that name something: a vault, an epoch, an item, an edit or a stream.
package struct Identifier: Hashable, Comparable, Sendable, BinaryCoded, CustomStringConvertible {
  private let high: UInt64
  private let low: UInt64

  package static func random() -> Identifier {
    Random.bytes(16).withUnsafeBytes {
      Identifier(
        high: $0.loadUnaligned(as: UInt64.self),
        low: $0.loadUnaligned(fromByteOffset: 8, as: UInt64.self))
    }
  }

  package init(high: UInt64, low: UInt64) {
    self.high = high
    self.low = low
  }

  package init?(hex: some Collection<UInt8>) {
    guard hex.count == 32, let bytes = [UInt8](hex: hex) else { return nil }
    try? self.init(decoding: bytes[...])
  }

  package init(from reader: inout ByteReader) throws {
    self.init(high: try reader.word(), low: try reader.word())
  }

  package func write(to writer: inout ByteWriter) {
    writer.word(high)
    writer.word(low)
  }

  package var description: String { encoded.hex }

  package static func < (a: Self, b: Self) -> Bool { (a.high, a.low) < (b.high, b.low) }
}
