import CofferCrypto
import CofferSystem

/// Tells the devices of a vault apart. The id of each change begins with that of the device that made
/// it. It is a label, which any holder of the vault can put on anything.
package struct DeviceID: Hashable, Comparable, Sendable, BinaryCoded, CustomStringConvertible {
  private static let size = 4
  private let bytes: [UInt8]

  package init(leading id: Identifier) { bytes = Array(id.encoded.prefix(Self.size)) }

  package func newEditID() -> Identifier { Identifier(bytes: bytes + Random.bytes(16 - Self.size)) }

  package init(from reader: inout ByteReader) throws { bytes = Array(try reader.raw(Self.size)) }
  package func write(to writer: inout ByteWriter) { writer.raw(bytes) }

  package var description: String { bytes.hex }

  package static func < (a: Self, b: Self) -> Bool { a.bytes.lexicographicallyPrecedes(b.bytes) }
}
