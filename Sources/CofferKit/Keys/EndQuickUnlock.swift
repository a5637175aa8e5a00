import CofferCatalog

/// Removes this vault's slot, and the device's entries whichever vault they open.
package struct EndQuickUnlock: VaultRequest {
  package static let policy = Policy.needsPassword

  private let method: QuickUnlock

  package init(_ method: QuickUnlock) { self.method = method }

  package func run(in vault: Vault) throws {
    try method.tellIfAnothers(in: vault)
    try vault.catalog.write { transaction in
      try transaction.snapshot.requireComplete(to: "remove a key")
      try transaction.retireSlots(of: [method.purpose])
    }
    try vault.store.removeEntry(of: method, at: vault.keyed)
  }
}
