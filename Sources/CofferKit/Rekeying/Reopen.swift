import CofferLedger
import CofferSystem

/// Has a vault go on under the key that another process has just given it.
package struct Reopen: KeyRequest {
  package typealias Reply = Void

  package static let name = "keys.reopen"
  package static let policy = Policy.use
  package static let isForEveryone = true

  /// That of the vault's new slot.
  @HandedOver private var proof: Proof

  package init(_ proof: Proof) { self.proof = proof }

  package func run(in vault: Vault) throws -> Vault {
    let opened = try vault.store.open(
      Ticket(keyed: vault.keyed, purpose: .password, master: proof.master))
    guard opened.id == vault.id else { throw CofferError.wrongPassword }
    vault.reopen(
      at: opened.keyed, keyring: opened.storage.keyring, opener: opened.opener,
      folderKeys: vault.catalog.commonKeys)
    return vault
  }
}

extension Vault {
  /// Shows whoever has this vault open that its password, PIN or finger has been given.
  package var proof: Proof { Proof(master: opener.master) }
}
