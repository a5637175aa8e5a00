import CofferKit
import CofferSystem

/// A vault's work with remotes and archives, as the fronts ask for it.
extension Vault {
  package func sync(_ options: SyncOptions) throws -> [SyncReport] {
    try sync(options, through: store.connector(monitor))
  }

  /// Syncs, and returns what went wrong. This comes before a rotation, after which what a device has
  /// sent under the old key is taken in only through that device.
  package func syncForRotation() throws -> [CofferError] {
    try remotes().isEmpty ? [] : sync(SyncOptions()).flatMap(\.problems)
  }

  package func follow(_ password: Password) throws -> Vault {
    try follow(password, through: store.connector(monitor))
  }

  package func addRemote(_ target: Target, password: Password, automatic: Bool) throws {
    try translatingErrors {
      try addRemote(
        target.name, store.files(at: target, monitor), password: password, automatic: automatic)
    }
  }

  /// Repairs, with blocks from the vault's remotes where the store has no sound copy.
  ///
  /// - Parameters:
  ///   - path: An archive, or a folder with a copy of the store, to try first.
  ///   - password: The archive's, if it is a portable one.
  package func repair(acceptingLoss: Bool, from path: FilePath?, password: Password?) throws -> (
    before: Verification, after: Verification
  ) {
    try translatingErrors {
      let files = store.environment.files
      let named: (any FileSource)? = try path.map { path in
        if try files.status(of: path, followingLinks: true)?.kind == .folder {
          return FolderFiles(path, files: files)
        }
        return try ArchiveReader(at: path, for: store) {
          guard let password else {
            throw CofferError(.locked, "\(path) has a password. Give it with --file-password-file.")
          }
          return password
        }
      }
      return try repair(
        acceptingLoss: acceptingLoss,
        from: [named].compactMap(\.self) + remoteSources(through: store.connector(monitor)))
    }
  }
}

extension Store {
  package func join(_ target: Target, password: Password, secretKey: SecretKey, automatic: Bool)
    throws
    -> Vault
  {
    try translatingErrors {
      try join(
        target.name, files(at: target, monitor), password: password, secretKey: secretKey,
        automatic: automatic)
    }
  }
}
