import CofferCatalog
import CofferCrypto

extension QuickUnlock {
  func addSlot(under secret: SecretBytes, to vault: Vault) throws {
    try vault.catalog.write { transaction in
      try transaction.snapshot.requireComplete(to: "add a key")
      try transaction.replaceSlots(with: [
        vault.store.keys(of: vault.keyed.ticket(self, secret: secret))
      ]) { try PasswordRecipient.keep(of: vault, in: &$0) }
    }
  }
}
