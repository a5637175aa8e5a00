import CofferCatalog

/// Ends the warning about the local ledgers of other devices, and returns how many there were.
/// Their blocks stay, and the same request on such a device takes its ledger up again.
package struct ForgetOtherDevices: VaultRequest {
  package static let policy = Policy.needsPassword

  package init() {}

  package func run(in vault: Vault) throws -> Int {
    try vault.keyed.requireKeystore()
    let local = try vault.catalog.localStorage()
    defer { vault.catalog.forget() }
    return try vault.catalog.write { transaction in
      let (before, mark) = (transaction.snapshot.shared.devices, local?.keyring.mark)
      let hasOwn = try local?.findRoots().isEmpty == false || before.contains { $0 == mark }
      try transaction.setDevices(hasOwn ? [mark].compactMap(\.self) : [])
      return before.count { $0 != mark }
    }
  }
}
