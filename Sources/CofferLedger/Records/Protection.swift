import CofferCrypto
import CofferModel
import CofferSystem

/// Which of a vault's ledgers something belongs to.
package enum Side: Sendable {
  /// What any device with the password can open.
  case shared
  /// What needs this device's key too. Without it, its blocks pass for filler.
  case local
}

/// When a record fades, and the chain of day keys that sees to it.
package struct Fade: Hashable, Sendable, BinaryCoded {
  package let chain: Identifier
  package let deadline: Instant

  package init(chain: Identifier, deadline: Instant) {
    self.chain = chain
    self.deadline = deadline
  }

  package init(from reader: inout ByteReader) throws {
    self.init(chain: try reader.value(), deadline: try reader.time())
  }

  package func write(to writer: inout ByteWriter) {
    writer.value(chain)
    writer.time(deadline)
  }
}

/// The keys that an envelope needs.
package struct Seal: Equatable, Sendable, BinaryCoded {
  /// The id of a locked folder's key.
  package let lock: Identifier?
  package let fade: Fade?

  init(lock: Identifier?, fade: Fade?) { (self.lock, self.fade) = (lock, fade) }

  package init(from reader: inout ByteReader) throws {
    self.init(lock: try Identifier?(from: &reader), fade: try Fade?(from: &reader))
  }

  package func write(to writer: inout ByteWriter) { writer.values(lock, fade) }
}

/// What guards a record besides the vault's key.
package struct Protection: Equatable, Sendable {
  package var side: Side
  /// The id of the key of the locked folder that it is in.
  package var lock: Identifier?
  package var fade: Fade?

  package init(side: Side = .shared, lock: Identifier? = nil, fade: Fade? = nil) {
    (self.side, self.lock, self.fade) = (side, lock, fade)
  }

  /// Nil unless the record is in an envelope.
  package var seal: Seal? { lock == nil && fade == nil ? nil : Seal(lock: lock, fade: fade) }

  package var keeping: Keeping {
    fade.map { .fading($0.deadline) } ?? (side == .local ? .deviceOnly : .usual)
  }
}
