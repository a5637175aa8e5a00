import CofferCatalog
import CofferLedger
import CofferSystem

extension Keeping {
  /// The protection that it asks for, with the local ledger made if it needs one.
  func protection(in vault: Vault) throws -> Protection {
    try translatingErrors {
      var protection = Protection(side: self == .usual ? .shared : .local)
      if case .fading(let deadline) = self {
        guard deadline > vault.now else {
          throw CofferError(.invalid, "That time has passed already. Give one in the future.")
        }
        protection.fade = Fade(
          chain: try vault.store.dayKeys.key(fadingAt: deadline).chain, deadline: deadline)
      }
      if protection.side == .local { try Self.makeLocalLedger(in: vault) }
      return protection
    }
  }

  private static func makeLocalLedger(in vault: Vault) throws {
    guard try vault.catalog.read({ $0.ledger(.local) == nil }) else { return }
    try vault.keyed.requireKeystore()
    try vault.store.prepareDevice()
    guard let local = try vault.catalog.localStorage() else { throw Malformed() }
    try vault.catalog.write { try $0.addLocalLedger(in: local) }
  }
}

extension KeyedHeader {
  func requireKeystore() throws {
    guard isRemembered else {
      throw CofferError(
        .locked,
        "That needs this device's keystore, which is left alone when the 12 words are given.",
        remedy: .rememberSecretKey)
    }
  }
}
