import CofferCrypto
import CofferLedger
import CofferSystem

/// The part of a ``Ticket`` that shows a vault, open already, that its password, PIN or finger has
/// been given again.
package struct Proof: Sendable, BinaryCoded {
  fileprivate let master: Key<Role.Master>

  package init(_ ticket: Ticket) { master = ticket.master }

  package init(from reader: inout ByteReader) throws { master = try Key(handedOverBy: &reader) }

  package func write(to writer: inout ByteWriter) { master.handOver(to: &writer) }
}

extension Vault {
  /// Throws unless the key is that of a slot of this vault that is in force.
  ///
  /// - Returns: Whether it is the password's.
  @discardableResult
  package func check(_ proof: Proof) throws -> Bool {
    // A slot's name commits to its key, and the purpose plays no part in that.
    let keys = SlotKeys(proof.master, purpose: .password, cipher: store.environment.cipher)
    // The recovery slot is named under the phrase's public half, which proves nothing.
    let slots = try read { $0.shared.slots.filter { $0.purpose != .recovery } }
    guard let slot = slots.first(where: { $0.copies.contains { keys.recognize($0) != nil } }) else {
      throw CofferError(
        .wrongPassword, "That does not open the vault that is unlocked. Give its password.")
    }
    return slot.purpose == .password
  }
}
