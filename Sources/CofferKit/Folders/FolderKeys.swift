import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSystem

/// The keys of a vault's locked folders: getting them from a password, and letting them go.
struct FolderKeys {
  /// The wraps that a password has opened, and all the keys in them.
  struct Opened {
    var wraps: [FolderWrap] = []
    var keys: FolderKeyring = [:]
  }

  let vault: Vault

  func wrap(
    _ key: Key<Role.Sealing>, id: Identifier, replacing former: FolderKeyring = [:],
    under password: Password
  ) throws
    -> FolderWrap
  {
    try FolderWrap(
      key, id: id, replacing: former, password: password.bytes,
      cost: vault.store.environment.sideCost,
      vault: vault.storage.keyring.vault)
  }

  /// The wraps that `password` opens, with their keys; at least one. A wrong password earns the
  /// delays that one for the vault does.
  func open(_ wraps: [FolderWrap], with password: Password) throws -> Opened {
    guard
      wraps.allSatisfy({
        $0.cost.isWithinCeiling && vault.store.environment.isCostlyEnough($0.cost)
      })
    else { throw Malformed() }
    var opened = Opened()
    for wrap in wraps {
      guard let keys = try wrap.unwrap(with: password.bytes, vault: vault.storage.keyring.vault)
      else { continue }
      opened.wraps.append(wrap)
      opened.keys.merge(keys) { first, _ in first }
    }
    // Anyone who holds the vault can make a folder of their own, so a right one forgives nothing.
    try vault.store.throttled(at: vault.keyed, vault.monitor) {
      opened.wraps.isEmpty ? .wrong : .neutral
    }
    guard !opened.wraps.isEmpty else {
      throw CofferError(.wrongPassword, "Wrong folder password. Check Caps Lock, then try again.")
    }
    return opened
  }

  /// The same for those of the folder at a path.
  func open(at path: ItemPath, for work: FolderWork, with password: Password) throws -> Opened {
    try open(vault.catalog.read { try $0.wraps(at: path, for: work) }, with: password)
  }

  /// Opens folders for every copy of the vault.
  func admit(_ opened: Opened) throws {
    vault.catalog.admit(opened.keys)
    let isDue = try vault.catalog.read { snapshot in
      opened.wraps.contains { snapshot.shared.memos[$0.id] == nil } || snapshot.hasTrashToNote
    }
    if isDue {
      // A store that cannot be written to still opens. It only keeps copies for longer.
      do { try vault.catalog.write { try $0.remember(opened.wraps) } } catch let error
        as CofferError
        where error.kind == .failed
      {}
    }
    try vault.catalog.tidy(releasing: true)
  }

  /// The vault with more folders open. Its other copies see no change.
  func apart(with opened: Opened) throws -> Vault {
    var apart = Vault(
      vault.store, at: vault.keyed, keyring: vault.storage.keyring, opener: vault.opener,
      vault.monitor, codes: vault.state.codes, use: vault.use)
    apart.acceptsPoorHiding = vault.acceptsPoorHiding
    apart.assurance = vault.assurance
    apart.catalog.admit(vault.catalog.openKeys)
    try FolderKeys(vault: apart).admit(opened)
    return apart
  }

  func close(where isGoing: (Identifier) -> Bool) {
    if vault.state.leases.close(in: vault.catalog, where: isGoing) { dropPreviews() }
  }

  /// Closes all of them, but for the work that has a lease.
  func closeToOthers() {
    if vault.state.leases.closeToOthers(in: vault.catalog) { dropPreviews() }
  }

  private func dropPreviews() {
    vault.state.previews.dropGuarded()
    vault.state.copies.drop { _ in true }
  }
}

extension Catalog {
  /// Commits what `step` changes until it returns true.
  func inRounds(to action: String, _ step: (inout Transaction) throws -> Bool) throws {
    try monitor.cancellation.check()
    try inTurns {
      try writeCopying { transaction in
        try transaction.snapshot.requireComplete(to: action)
        return try step(&transaction)
      }
    }
  }
}
