import CofferCrypto
import CofferSystem

// Finding and erasing a secret wherever this device has ever put it, and not only in the keystore
// that it uses now: a move may have been cut short, and a switch or an override leaves all behind.
extension DeviceKeys {
  /// The names that `include` picks under which any keystore has these bytes.
  package func names(of secret: SecretBytes, where include: (String) -> Bool) throws -> [String] {
    var found: [String] = []
    try visitEach { keystore in
      for name in try keystore.names() where include(name) {
        do {
          if try keystore.secret(named: name) == secret { found.append(name) }
        } catch KeystoreError.damaged, KeyringError.altered {}
      }
    }
    return found
  }

  /// Whether any keystore has a secret whose name `include` picks. It reads none.
  package func hasCopies(where include: (String) -> Bool) throws -> Bool {
    var found = try tpmFiles().contains { include($0.name) }
    try visitEach { found = try found || $0.names().contains(where: include) }
    return found
  }

  /// Removes from every keystore the secrets whose names `include` picks.
  ///
  /// - Returns: The keystores that were used once and cannot be reached, and so may still have some.
  package func eraseCopies(where include: (String) -> Bool) throws -> [KeystoreKind] {
    try changing {
      for (name, path) in try tpmFiles() where include(name) { try files.removeDurably(path) }
      files.removeAbandonedDrafts(in: settings.stateFolder.appending("keys"))
      return try visitEach { keystore in
        for name in try keystore.names() where include(name) { try keystore.remove(named: name) }
      }
    }
  }

  /// Returns the keystores that failed and are no longer in use. Any other failure is thrown.
  @discardableResult
  private func visitEach(_ visit: (any Keystore) throws -> Void) throws -> [KeystoreKind] {
    let choice = try choice()
    let inUse = [settings.keystore, choice?.kind] + (choice?.leaving ?? [])
    return try KeystoreKind.allCases.filter { kind in
      do { try visit(backend(kind)) } catch  where !inUse.contains(kind) { return true }
      return false
    }
  }

  /// What this TPM and any earlier one have sealed.
  private func tpmFiles() throws -> [(name: String, path: FilePath)] {
    let top = settings.stateFolder.appending("tpm")
    return try files.secretNames(in: top).map { top.appending($0) }
      .filter { try files.status(of: $0, followingLinks: false)?.kind == .folder }
      .flatMap { folder in try files.secretNames(in: folder).map { ($0, folder.appending($0)) } }
  }
}
