import CofferBlocks
import CofferCrypto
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
  /// Tells which password or recovery phrase it is for, without its key.
  let stamp: Identifier

  init(purpose: Purpose, copies: [BlockName], stamp: Identifier = .zero) {
    (self.purpose, self.copies, self.stamp) = (purpose, copies, stamp)
  }

  init(from reader: inout ByteReader) throws {
    self.init(
      purpose: Purpose(name: try reader.text()), copies: try reader.list(),
      stamp: try reader.value())
  }

  func write(to writer: inout ByteWriter) { writer.values(purpose.name, copies, stamp) }
}

extension RecoveryRecipient {
  /// That of its slot while the vault is in `epoch`.
  func stamp(in epoch: Identifier) -> Identifier {
    Identifier(bytes: Array(sha256(publicKey + epoch.encoded).prefix(16)))
  }
}
