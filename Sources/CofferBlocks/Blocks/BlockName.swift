import CofferCrypto
import CofferSystem

/// The name of a block: 128 random bits, and a MAC of them that only its owner can check.
package struct BlockName: Hashable, Comparable, Sendable, BinaryCoded, CustomStringConvertible {
  let random: Identifier
  let tag: Identifier

  init(random: Identifier, tag: Identifier) {
    self.random = random
    self.tag = tag
  }

  /// Nil unless `fileName` is 64 lower-case hexadecimal digits.
  init?(fileName: [UInt8]) {
    guard let bytes = [UInt8](hex: fileName), bytes.hex.utf8.elementsEqual(fileName) else {
      return nil
    }
    try? self.init(decoding: bytes[...])
  }

  package init(from reader: inout ByteReader) throws {
    self.init(random: try reader.value(), tag: try reader.value())
  }

  package func write(to writer: inout ByteWriter) {
    writer.value(random)
    writer.value(tag)
  }

  /// Which of the 256 folders holds it.
  package var folder: UInt8 { random.firstByte }

  package var description: String { encoded.hex }

  package static func < (a: Self, b: Self) -> Bool { (a.random, a.tag) < (b.random, b.tag) }
}

/// What a block holds. Only its owner can tell, from its name.
package enum BlockKind: UInt8, CaseIterable, Sendable {
  case slot = 1
  case root = 2
  case segment = 3
  case data = 4
}
