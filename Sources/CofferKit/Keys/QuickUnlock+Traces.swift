import CofferCatalog

/// A device has one PIN and one fingerprint for a store, whichever vault they open. What that gives
/// away is said when it comes about.
extension QuickUnlock {
  private var noun: String { self == .pin ? "PIN" : "fingerprint" }

  /// Before this device's entry is replaced or removed.
  func tellIfAnothers(in vault: Vault) throws {
    guard try vault.store.isSetUp(self, at: vault.keyed),
      try !vault.catalog.read({ $0.shared.slots.contains { $0.purpose == purpose } })
    else { return }
    vault.monitor.tell(
      "The \(noun) that this device had was not this vault's. A vault that it opened still lists it, which hints at this one: turn it off there too."
    )
  }

  /// After it has been set up.
  func tellIfDiscreet(_ vault: Vault) throws {
    guard try vault.catalog.standing == .discreet else { return }
    vault.monitor.tell(
      "The disk shows that the store has a \(noun). If this is not the vault that you would show, set it for that one instead."
    )
  }
}
