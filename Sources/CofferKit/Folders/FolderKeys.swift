import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSystem

/// The keys of a vault's locked folders: getting them from a password, and letting them go.
struct FolderKeys {
  typealias Opened = [(wrap: FolderWrap, key: Key<Role.Sealing>)]

  let vault: Vault

  func wrap(_ key: Key<Role.Sealing>, id: Identifier, under password: Password) throws
    -> FolderWrap
  {
    try FolderWrap(
      key, id: id, password: password.bytes, cost: vault.store.environment.sideCost,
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
    let opened = try wraps.compactMap { wrap in
      try wrap.unwrap(with: password.bytes, vault: vault.storage.keyring.vault).map { (wrap, $0) }
    }
    // Anyone who holds the vault can make a folder of their own, so a right one forgives nothing.
    try vault.store.throttled(at: vault.keyed, vault.monitor) { opened.isEmpty ? .wrong : .neutral }
    guard !opened.isEmpty else {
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
    vault.catalog.admit(Dictionary(opened.map { ($0.wrap.key, $0.key) }) { first, _ in first })
    let isDue = try vault.catalog.read { snapshot in
      opened.contains { snapshot.shared.memos[$0.wrap.id] == nil } || snapshot.hasTrashToNote
    }
    if isDue {
      // A store that cannot be written to still opens. It only keeps copies for longer.
      do { try vault.catalog.write { try $0.remember(opened.map(\.wrap)) } } catch let error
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
      vault.monitor, codes: vault.state.codes)
    apart.assurance = vault.assurance
    apart.catalog.admit(vault.catalog.openKeys)
    try FolderKeys(vault: apart).admit(opened)
    return apart
  }

  func close(where isGoing: (Identifier) -> Bool) {
    if vault.catalog.close(where: isGoing) { vault.state.previews.drop { _ in true } }
  }
}

extension Catalog {
  /// Commits what `step` changes until it returns true.
  func inRounds(to action: String, _ step: (inout Transaction) throws -> Bool) throws {
    var isDone = false
    while !isDone {
      try monitor.cancellation.check()
      isDone = try writeCopying { transaction in
        try transaction.snapshot.requireComplete(to: action)
        return try step(&transaction)
      }
    }
  }
}
