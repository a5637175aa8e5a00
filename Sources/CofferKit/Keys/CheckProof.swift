import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSystem

/// The part of a ``Ticket`` that shows a vault, open already, that its password, PIN or finger has
/// been given again.
package struct Proof: Sendable, BinaryCoded {
  let master: Key<Role.Master>

  init(master: Key<Role.Master>) { self.master = master }
  package init(_ ticket: Ticket) { master = ticket.master }

  package init(from reader: inout ByteReader) throws { master = try Key(handedOverBy: &reader) }

  package func write(to writer: inout ByteWriter) { master.handOver(to: &writer) }
}

/// Throws unless a proof is that of a slot of this vault that is in force.
package struct CheckProof: VaultRequest {
  package static let policy = Policy.use

  private let proof: Proof

  package init(_ proof: Proof) { self.proof = proof }

  package func run(in vault: Vault) throws -> Assurance {
    // A slot's name commits to its key, and the purpose plays no part in that.
    let keys = SlotKeys(proof.master, purpose: .password, cipher: vault.store.environment.cipher)
    // The recovery slot is named under the phrase's public half, which proves nothing.
    let slots = try vault.catalog.read { $0.shared.slots.filter { $0.purpose != .recovery } }
    guard let slot = slots.first(where: { $0.copies.contains { keys.recognize($0) != nil } }) else {
      throw CofferError(
        .wrongPassword, "That does not open the vault that is unlocked. Give its password.")
    }
    return Assurance(of: slot.purpose)
  }
}

extension Vault {
  /// Throws unless `password` is this vault's.
  func check(_ password: Password) throws {
    try perform(CheckProof(Proof(store.ticket(for: password, at: [keyed]))))
  }
}
