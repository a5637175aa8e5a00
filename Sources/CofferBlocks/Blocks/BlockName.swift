import CofferCrypto
import CofferSystem

/// The name of a block: 128 random bits, and a MAC of them that only its owner can check.
package struct BlockName: Hashable, Comparable, Sendable, BinaryCoded, CustomStringConvertible {
  package let random: Identifier
  let tag: Identifier

  init(random: Identifier, tag: Identifier) {
    self.random = random
    self.tag = tag
  }

  /// Nil unless `fileName` is 64 lower-case hexadecimal digits.
  package init?(fileName: [UInt8]) {
    guard let bytes = [UInt8](hex: fileName), bytes.hex.utf8.elementsEqual(fileName) else {
      return nil
    }
    try? self.init(decoding: bytes[...])
  }

  /// The block whose file is at `path` in a store. What follows the name is ignored, as file-sync
  /// tools add to the name of a copy that is in conflict.
  package init?(leading path: String) {
    let start = Heap.folderName.utf8.count + 4
    guard let name = BlockName(fileName: Array(path.utf8.dropFirst(start).prefix(64))),
      path.utf8.starts(with: name.path.utf8),
      !path.utf8.dropFirst(start).contains(where: { $0 == .slash || $0 < 0x20 })
    else { return nil }
    self = name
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

  var shard: String { String([folder].hex.prefix(1)) }
  var placeInRoom: String { Room.place(of: description) }
  package var pathInRoom: String { "\(Room.treePath)/\(placeInRoom)" }

  /// From the top of a remote, or of a store that has it outside its room.
  package var path: String { "\(Heap.folderName)/\([folder].hex)/\(self)" }

  /// Enough of it to tell it from the vault's other blocks.
  package var prefix: UInt64 { random.encoded.prefix(8).reduce(0) { $0 << 8 | UInt64($1) } }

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
