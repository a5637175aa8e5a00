import CofferBlocks
import CofferSystem

/// A root's note of one slot: what opens it, and the names of its copies.
struct Slot: Hashable, BinaryCoded {
  struct Purpose: Hashable {
    static let password = Purpose(name: "password")
    static let recovery = Purpose(name: "recovery")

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
