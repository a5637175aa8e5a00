import CofferBlocks
import CofferCrypto
import CofferSystem

/// A root's note of one slot: what opens it, and the names of its copies.
package struct Slot: Hashable, Sendable, BinaryCoded {
  package struct Purpose: Hashable, Sendable {
    package static let password = Purpose(name: "password")
    package static let recovery = Purpose(name: "recovery")

    package let name: String

    package init(name: String) { self.name = name }
  }

  package let purpose: Purpose
  package let copies: [BlockName]
  /// Tells which password or recovery phrase it is for, without its key.
  package let stamp: Identifier

  package init(purpose: Purpose, copies: [BlockName], stamp: Identifier = .zero) {
    (self.purpose, self.copies, self.stamp) = (purpose, copies, stamp)
  }

  package init(from reader: inout ByteReader) throws {
    self.init(
      purpose: Purpose(name: try reader.text()), copies: try reader.list(),
      stamp: try reader.value())
  }

  package func write(to writer: inout ByteWriter) {
    writer.text(purpose.name)
    writer.list(copies)
    writer.value(stamp)
  }
}

extension RecoveryRecipient {
  /// That of its slot while the vault is in `epoch`.
  package func stamp(in epoch: Identifier) -> Identifier {
    Identifier(bytes: Array(sha256(publicKey + epoch.encoded).prefix(16)))
  }
}
