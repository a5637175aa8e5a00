import CofferBlocks
import CofferCrypto
import CofferSystem

/// A root's note of one slot: what opens it, and the names of its copies.
struct Slot: Hashable, BinaryCoded {
  struct Purpose: Hashable {
    static let password = Purpose(name: "password")

    let name: String
  }

  let purpose: Purpose
  let copies: [BlockName]

  init(purpose: Purpose, copies: [BlockName]) {
    self.purpose = purpose
    self.copies = copies
  }

  init(from reader: inout ByteReader) throws {
    self.init(purpose: Purpose(name: try reader.text()), copies: try reader.list())
  }

  func write(to writer: inout ByteWriter) {
    writer.text(purpose.name)
    writer.list(copies)
  }
}

/// The keys that one master key gives: they find, open and write its slots.
struct SlotKeys: Sendable {
  let purpose: Slot.Purpose
  private let blocks: BlockKeys
  private let kek: Key<Role.Sealing>

  init(_ master: Key<Role.Master>, purpose: Slot.Purpose, cipher: Cipher) {
    self.purpose = purpose
    blocks = BlockKeys(
      naming: master.slotNaming, epochs: [(.zero, master.slotBlocks)], cipher: cipher)
    kek = master.kek
  }

  /// The slots that bear these keys' mark. None means that the password is wrong.
  func find(in heap: Heap) throws -> [Block] { try heap.find(.slot, of: blocks) }

  func recognize(_ name: BlockName) -> Block? { blocks.recognize(name, as: [.slot]) }

  func mint() -> [Block] { blocks.mintPair(.slot) }

  func open(_ slot: Block, with reader: BlockReader) throws -> Keyring {
    try Keyring(unwrapping: reader.message(in: slot), under: kek)
  }

  /// Writes both copies, and reads each back from the disk.
  func write(_ keyring: Keyring, as copies: [Block], in heap: Heap) throws {
    try heap.write(keyring.wrapped(under: kek), as: copies)
    for copy in copies { _ = try open(copy, with: BlockReader(heap, fromDisk: true)) }
  }
}
