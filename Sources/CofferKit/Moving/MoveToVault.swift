import CofferCatalog

/// Moves items and folders into another vault, as ``Vault/move(_:into:folderPassword:)`` describes.
///
/// Like an export, it gives away all that it is asked for, and so takes the password.
package struct MoveToVault: VaultRequest {
  package static let policy = Policy.needsPassword

  private let paths: [ItemPath]
  private let other: Vault
  private let folderPassword: Password?

  package init(_ paths: [ItemPath], into other: Vault, folderPassword: Password?) {
    (self.paths, self.other, self.folderPassword) = (paths, other, folderPassword)
  }

  package func run(in vault: Vault) throws -> Outcome {
    guard other.id != vault.id else {
      throw CofferError(.invalid, "That is this vault's own password. Give the other vault's.")
    }
    guard other.store.folder == vault.store.folder else {
      throw CofferError(.invalid, "That vault is in another store. Export and import instead.")
    }
    let source = try folderPassword.map { try vault.proceed(OpenFolders(with: $0)) } ?? vault
    let (departure, outcome) = try source.catalog.holdingBlocks { try copy(from: source) }
    try source.catalog.write { transaction in
      guard try Departure(paths, in: transaction.snapshot).isAsItWas(in: departure) else {
        throw CofferError(
          .conflict,
          "Some of that was changed while it was being copied, so nothing was erased here. Move it again."
        )
      }
      try departure.purge(in: &transaction)
    }
    Reclaimer.runIfDue(in: source)
    return outcome
  }

  private func copy(from source: Vault) throws -> (Departure, Outcome) {
    let departure = try source.catalog.read { try Departure(paths, in: $0) }
    var target = other
    target.monitor = source.monitor
    // Every password is tried before anything is made.
    for folder in departure.lockedFolders {
      guard let folderPassword else { throw CofferError.folderPasswordNeeded }
      _ = try FolderKeys(vault: source).open(at: folder, for: .opening, with: folderPassword)
    }
    do {
      for folder in departure.lockedFolders { target = try opening(folder, in: target) }
      return (departure, try target.perform(Receive(departure: departure, source: source)))
    } catch {
      throw CofferError(error).adding("Nothing was erased here.")
    }
  }

  /// The other vault with a folder open that has the folder's password, made if there is none.
  private func opening(_ folder: ItemPath, in target: Vault) throws -> Vault {
    guard let folderPassword else { throw CofferError.folderPasswordNeeded }
    if try target.catalog.read({ $0.folders(at: folder).isEmpty }) {
      try ProtectFolder(folder, with: folderPassword, creating: true).run(in: target)
    }
    let keys = FolderKeys(vault: target)
    do {
      return try keys.apart(with: keys.open(at: folder, for: .opening, with: folderPassword))
    } catch let error as CofferError where error.kind == .invalid || error.kind == .wrongPassword {
      throw CofferError(
        .conflict,
        "The other vault has a folder '\(folder)' that is not locked with that password. Rename the folder in one of the two."
      )
    }
  }
}

/// The other vault's half of the move.
private struct Receive: VaultRequest {
  static let policy = Policy.use

  let departure: Departure
  let source: Vault

  func run(in vault: Vault) throws -> Outcome {
    let crossing = Crossing(departure, from: source, to: vault)
    try crossing.run()
    return crossing.outcome
  }
}
