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
    let new = Key<Role.Sealing>.random()
    let (wrap, key) =
      try present.isEmpty
      ? (folders.wrap(new, id: .random(), under: password), new)
      : folders.open(present, with: password)[0]
    defer { folders.close { $0 == wrap.key } }
    var hadItems = false
    try vault.catalog.inRounds(to: "protect a folder") { transaction in
      if creating, transaction.snapshot.folders(at: path).isEmpty {
        try transaction.snapshot.requireFree(ItemPath(names: path.names))
        try transaction.makeFolders(path)
      }
      if transaction.snapshot.shared.entries[wrap.key] == nil {
        guard try transaction.snapshot.wraps(at: path, for: .protecting).isEmpty else {
          throw CofferError.changedMeanwhile
        }
        try transaction.lock(transaction.snapshot.folder(path)[0], with: wrap, key)
        hadItems = !transaction.snapshot.visibility.untidy.isEmpty
      }
      try transaction.remember([wrap])
      try transaction.admit([wrap.key: key])
      return try transaction.tidy(budget: vault.catalog.roundSize)
    }
    if hadItems { try Removal.locked.tellOfCopies(in: vault) }
  }
}
