import CofferCatalog
import CofferCrypto
import CofferSystem

/// Gives a folder a password, as ``Vault/protect(folder:with:)`` describes.
package struct ProtectFolder: VaultRequest, WireRequest {
  package static let name = "folder.protect"
  package static let policy = Policy.use

  private let path: ItemPath
  @HandedOver private var password: Password
  /// Whether to make the folder if it is not there.
  private let creating: Bool

  package init(_ path: ItemPath, with password: Password, creating: Bool = false) {
    self.path = path
    self.password = password
    self.creating = creating
  }

  package func run(in vault: Vault) throws {
    let folders = FolderKeys(vault: vault)
    try password.validate()
    let present = try vault.catalog.read { snapshot in
      try creating && snapshot.folders(at: path).isEmpty
        ? [] : snapshot.wraps(at: path, for: .protecting)
    }
    let (id, key) = (Identifier.random(), Key<Role.Sealing>.random())
    let opened =
      try present.isEmpty
      ? FolderKeys.Opened(wraps: [folders.wrap(key, id: id, under: password)], keys: [id: key])
      : folders.open(present, with: password)
    defer { folders.close { opened.keys[$0] != nil } }
    var hadItems = false
    try vault.catalog.inRounds(to: "protect a folder") { transaction in
      if creating, transaction.snapshot.folders(at: path).isEmpty {
        try transaction.snapshot.requireFree(ItemPath(names: path.names))
        try transaction.makeFolders(path)
      }
      if present.isEmpty, transaction.snapshot.shared.entries[id] == nil {
        guard try transaction.snapshot.wraps(at: path, for: .protecting).isEmpty else {
          throw CofferError.changedMeanwhile
        }
        try transaction.lock(transaction.snapshot.folder(path)[0], with: opened.wraps[0], key)
        let count = transaction.snapshot.visibility.untidy.count
        hadItems = count > 0
        // Drawing the tree anew is enough for one round, if there is much in it.
        if count > 1000 { return false }
      }
      try transaction.remember(opened.wraps)
      try transaction.admit(opened.keys)
      return try transaction.tidy(budget: vault.catalog.roundSize)
    }
    if hadItems { try Removal.locked.tellOfCopies(in: vault) }
  }
}
