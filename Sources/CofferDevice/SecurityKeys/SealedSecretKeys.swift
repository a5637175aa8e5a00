import CofferCrypto
import CofferSystem

/// The Secret Keys that this device keeps behind security keys, a file for each.
///
/// A file is named after its Secret Key and not after a store, because stores that have joined one
/// remote share theirs, and a plain copy for any of them would open them all. While the file is
/// there it alone counts: a plain copy beside it is left over from a change that was cut short.
package struct SealedSecretKeys: Sendable {
  private static let sizeLimit = 128 << 10

  private let folder: FilePath
  private let files: any FileLayer

  package init(stateFolder: FilePath, files: any FileLayer) {
    (folder, self.files) = (stateFolder.appending("security-keys"), files)
  }

  /// The one that names this header's id. A damaged file names none.
  package func sealed(forStore id: String) throws -> SealedSecretKey? {
    for path in try paths() {
      do {
        if let sealed = try read(path), sealed.stores.contains(id) { return sealed }
      } catch KeystoreError.damaged, KeystoreError.newerFormat {}
    }
    return nil
  }

  /// Throws if any file cannot be read, whichever store's it is.
  package func requireSound() throws { for path in try paths() { _ = try read(path) } }

  /// Whether this Secret Key has a file, even a damaged one.
  package func contains(_ secret: StoreSecret) throws -> Bool { try files.exists(path(of: secret)) }

  package func sealed(_ secret: StoreSecret) throws -> SealedSecretKey? {
    try read(path(of: secret))
  }

  /// Seals a Secret Key to these keys and no others, in one durable step, and reads it back.
  package func save(_ secret: StoreSecret, stores: [String], keys: [SecurityKey]) throws {
    let path = path(of: secret)
    let sealed = try SealedSecretKey(secret, stores: stores, keys: keys)
    guard sealed.encoded.count < Self.sizeLimit - 64 else {
      throw SecurityKeyError.failed(reason: "its credential is too long")
    }
    try files.save(sealed, at: path, replacing: true)
    files.removeAbandonedDrafts(in: folder)
    guard try read(path) == sealed else { throw KeystoreError.damaged(path) }
  }

  package func remove(_ secret: StoreSecret) throws {
    // A run that was killed may have put a plain copy back that is not yet on the disk.
    _ = try files.syncVolume(of: folder)
    try files.removeDurably(path(of: secret))
  }

  /// Runs `body` while no other process changes these files, or the plain copies that they replace.
  package func changing<Result>(_ body: () throws -> Result) throws -> Result {
    try files.makeFolders(folder)
    return try files.holding(folder, body)
  }

  private func read(_ path: FilePath) throws -> SealedSecretKey? {
    try files.record(at: path, limit: Self.sizeLimit)
  }

  private func paths() throws -> [FilePath] {
    try files.secretNames(in: folder).map { folder.appending($0) }
  }

  private func path(of secret: StoreSecret) -> FilePath {
    folder.appending(secret.mac(Context("security-key-file-v1")).hex)
  }
}
