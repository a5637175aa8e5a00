import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSync
import CofferSystem

/// Gives a folder a new password and a new key, as ``Vault/changePassword(ofFolder:from:to:)`` describes.
package struct ChangeFolderPassword: VaultRequest, WireRequest {
  package static let name = "folder.change-password"
  package static let policy = Policy.use

  private let path: ItemPath
  @HandedOver private var old: Password
  @HandedOver private var new: Password

  package init(of path: ItemPath, from old: Password, to new: Password) {
    self.path = path
    self.old = old
    self.new = new
  }

  package func run(in vault: Vault) throws -> KeyChangeReport {
    try run(in: vault, through: vault.store.connector(vault.monitor))
  }

  package func run(in vault: Vault, through connect: @escaping Connector) throws -> KeyChangeReport
  {
    try new.validate()
    let opened = try FolderKeys(vault: vault).open(at: path, for: .opening, with: old)
    let wasOpen = vault.catalog.openKeys.keys.contains { opened.keys[$0] != nil }
    let apart = try FolderKeys(vault: vault).apart(with: opened)
    let next = try successors(of: opened.keys, in: apart)
    try apart.catalog.write { transaction in
      try transaction.snapshot.requireComplete(to: "replace a folder's key")
      for wrap in next.wraps { try transaction.replaceKeys(next.keys, with: wrap) }
    }
    if wasOpen { vault.catalog.admit(next.keys) }
    do { try apart.catalog.tidy(releasing: true) } catch {
      vault.monitor.tell(
        "The password is changed. The rest is sealed anew when the folder is next opened.")
    }
    if try vault.catalog.read({ !$0.shared.remotes.isEmpty }) {
      vault.monitor.tell(
        "Each other device can bring the old password back, with what it had of the folder, for 30 days or until the new one is given there."
      )
    }
    return KeyDelivery(of: vault, through: connect).send()
  }

  /// One new key for each protection that the old password opens.
  private func successors(of opened: FolderKeyring, in vault: Vault) throws -> FolderKeys.Opened {
    // A second password of the folder is replaced too, if it has opened the folder here.
    let (keys, lines) = try vault.catalog.read { snapshot in
      let kin = snapshot.keysAtHand(kinTo: Array(opened.keys))
      return (
        snapshot.folderKeys.filter { kin.contains($0.key) },
        Dictionary(grouping: kin, by: snapshot.firstKey)
      )
    }
    var next = FolderKeys.Opened(keys: keys)
    for line in lines.values {
      let (id, key) = (Identifier.random(), Key<Role.Sealing>.random())
      next.wraps.append(
        try FolderKeys(vault: vault).wrap(
          key, id: id, replacing: keys.filter { line.contains($0.key) }, under: new))
      next.keys[id] = key
    }
    return next
  }
}
